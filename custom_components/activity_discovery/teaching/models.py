"""What the engine says of its cameras, as docs/camera.md describes it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Teaching:
    cameras: dict[str, str] = field(default_factory=dict)
    days: float = 0.0
    until: str | None = None
    recording: list[str] = field(default_factory=list)
    clips: int = 0
    waiting: int = 0
    recipient: str | None = None
    calls: int = 0
    calls_today: int = 0
    daily_calls: int = 0
    tokens: int = 0
    problem: str | None = None
