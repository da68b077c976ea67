"""What the engine says of care. docs/alerts.md describes each field."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated

import probatio

Moment = Annotated[datetime, probatio.AsDatetime()]


@dataclass(frozen=True)
class Words:
    text: str


@dataclass(frozen=True)
class Alert:
    id: str
    kind: str
    longest_snooze: int
    room: str = ""
    subject: str = ""
    urgent: bool = False
    on: bool = False
    occurrence: str = ""
    since: Moment | None = None
    reason: Words | None = None
    acknowledged: bool = False
    snoozed_until: Moment | None = None

    @property
    def key(self) -> str:
        """Of this occurrence, among those of all alerts."""
        return f"{self.id} {self.occurrence}"

    @property
    def why(self) -> str | None:
        return self.reason.text if self.reason else None


@dataclass(frozen=True)
class Care:
    alerts: list[Alert] = field(default_factory=list)
    away: bool = False
    visitor_until: Moment | None = None


@dataclass(frozen=True)
class CareChange:
    care: Care


@dataclass(frozen=True)
class Coverage:
    kind: str
    room: str
    covered: bool
    reason: Words


@dataclass(frozen=True)
class Sign:
    time: Moment
    room: str


@dataclass(frozen=True)
class Summary:
    last_sign: Sign | None
    lines: list[Words]
