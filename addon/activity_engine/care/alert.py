"""An alert: a rule's concerns, and what people have done about them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import inf
from types import MappingProxyType
from typing import NamedTuple

from msgspec import Struct

from .views import Kind
from .words import Words

APPLIANCE_KINDS = {"stove": Kind.STOVE, "fridge": Kind.FRIDGE, "tap": Kind.TAP, "appliance": Kind.APPLIANCE}
ROUTINE_KINDS = {Kind.STILL, Kind.STAY, Kind.UP_AT_NIGHT, Kind.OUT_AT_NIGHT, Kind.NOT_BACK, Kind.MISSED}

Values = Mapping[str, str | float]
"""For the sentence that says why. `since` is a time."""


class Concern(NamedTuple):
    """Something that turns an alert on when it is due, and keeps it on for as long as it lasts."""

    since: float
    due: float
    key: str
    values: Values = MappingProxyType({})
    until: float = inf


class Standing(Struct):
    """What an alert remembers."""

    since: float | None = None
    occurrence: str = ""
    """Unlike `since`, this stays the same when the clock is set."""
    cause: float | None = None
    """When the concern that turned it on began."""
    reason: Words | None = None
    acknowledged: bool = False
    snoozed_until: float | None = None
    concerned: bool = False


class Occurrence(Struct):
    id: str
    kind: Kind
    room: str
    reason: Words
    start: float
    end: float | None = None


@dataclass(frozen=True)
class Rule:
    id: str
    kind: Kind
    room: str
    concerns: Callable[[float], Iterable[Concern]]
    subject: str = ""

    @property
    def is_about_appliance(self) -> bool:
        return self.kind in APPLIANCE_KINDS.values()

    @property
    def longest_snooze(self) -> int:
        return 240 if self.is_about_appliance else 720 if self.kind in ROUTINE_KINDS else 4320

    def judge(self, standing: Standing, now: float) -> tuple[Concern | None, float]:
        """The concern for which the alert is on, if any, and when that may next change without news."""
        concerns = [concern for concern in self.concerns(now) if concern.until > now]
        # "Simmering for an hour" is about this pot, and must not cover the next.
        over = standing.concerned and not concerns and self.is_about_appliance
        standing.concerned = bool(concerns)
        if standing.snoozed_until and standing.snoozed_until > now and not over:
            return None, min([standing.snoozed_until, *(concern.until for concern in concerns)])
        standing.snoozed_until = None
        found, wake = None, inf
        for concern in concerns:
            if not found and (concern.due <= now or concern.since == standing.cause):
                found = concern
            wake = min(wake, concern.until, concern.due if concern.due > now else inf)
        return found, wake
