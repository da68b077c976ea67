"""What teaching by camera shows to others. docs/camera.md describes each field."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

State = Literal["waiting", "approved", "sending", "failed"]


class CameraView(Struct, frozen=True):
    cameras: dict[str, str] = {}
    days: float = 0
    until: datetime | None = None
    recording: list[str] = []
    clips: int = 0
    waiting: int = 0
    recipient: str | None = None
    calls: int = 0
    calls_today: int = 0
    daily_calls: int = 0
    tokens: int = 0
    problem: str | None = None


class ClipView(Struct, frozen=True):
    id: str
    room: str
    start: datetime
    end: datetime
    expires: datetime
    frames: int
    state: State
    problem: str | None
    prompt: str
