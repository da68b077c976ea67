"""What is sent, whatever it is sent to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto


class Loudness(Enum):
    SILENT = auto()
    NORMAL = auto()
    CRITICAL = auto()


@dataclass(frozen=True)
class Notice:
    tag: str
    """A later notice with the same tag takes this one's place."""
    title: str
    message: str
    buttons: Mapping[str, str] = field(default_factory=dict)
    """Titles by names of the sender's choice. Only phones show them, and Android no more than three."""
    loudness: Loudness = Loudness.NORMAL
