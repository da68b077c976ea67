"""Monitoring lost: sensors that are unavailable, silent, stuck or running out of battery."""

from collections.abc import Iterator
from math import inf

from msgspec import Struct

from .alert import Concern
from .clock import DAY, HOUR, MINUTE
from .gauges import is_on
from .people import Signs
from .sensors import Sense, Source
from .setup import Setup

_LONGEST_HOLD = {Sense.MOTION: 12 * HOUR, Sense.PRESENCE: 2 * DAY, Sense.BED: 2 * DAY}
_REGULAR_AFTER = 6 * HOUR
_FAMILIAR_AFTER_HOURS = 20
_BATTERY_RECOVERS = 10


class Vital(Struct):
    """What a sensor has reported, and how often it usually does."""

    value: float | str | None = None
    """The last that was known."""
    lost: float | None = None
    first: float = 0.0
    heard: float = 0.0
    changed: float = 0.0
    longest_gap: float = 0.0
    lived_hours: int = 0
    longest_lived_gap: int = 0
    busy_hours: int = 0
    low: bool = False
    """Of a battery's entity."""
    paused: bool = False

    def hear(self, t: float, value: float | str | None, lived_hours: int) -> bool:
        """Whether the sensor has gone, or is back."""
        lost, self.lost = self.lost, None if value is not None else self.lost or t
        if value is None:
            return not lost
        if self.paused:
            self.value = value
            return bool(lost)
        if lost and value == self.value:
            # Home Assistant says the same again after a restart, whether or not the sensor still works.
            self.heard += t - lost
            return True
        gap, usual, lived_gap = t - self.heard, self.usual_silence, lived_hours - self.lived_hours
        if self.first and not lost:
            # A silence that raised an alert widens the habit only as far as the limit that it passed.
            self.longest_gap = max(self.longest_gap, min(gap, usual))
            if lived_gap > self.longest_lived_gap:
                self.longest_lived_gap = int(min(lived_gap, self.usual_lived_silence))
        self.busy_hours += lived_gap > 0
        self.changed = self.changed if value == self.value else t
        self.first, self.heard, self.value, self.lived_hours = self.first or t, t, value, lived_hours
        return bool(lost) or gap > HOUR

    @property
    def is_on(self) -> bool:
        return not self.lost and self.value is not None and is_on(self.value)

    @property
    def usual_silence(self) -> float:
        """The most seconds, for a sensor that reports numbers all the time."""
        regular = self.longest_gap < HOUR and self.heard - self.first > _REGULAR_AFTER
        # A plug that reports only changes has nothing more to say once it has dropped to zero.
        resting = self.value == 0 and self.changed == self.heard
        return max(HOUR, 6 * self.longest_gap) if regular and isinstance(self.value, float) and not resting else inf

    @property
    def usual_lived_silence(self) -> float:
        """The most hours with life in the home, for a sensor that reports only when it is used."""
        return max(24, 3 * self.longest_lived_gap) if self.busy_hours >= _FAMILIAR_AFTER_HOURS else inf


class Health:
    def __init__(self, source: Source, vitals: dict[str, Vital], signs: Signs, setup: Setup, now: float) -> None:
        self.source, self.vital, self.battery = source, vitals[source.id], vitals.get(source.battery)
        self._signs, self._limits = signs, setup.limits
        is_entity, sense = source.is_entity, source.sense
        self._longest_hold = _LONGEST_HOLD.get(sense) if sense and is_entity else None
        # Nobody need open a cupboard or a window for weeks.
        self._has_habit = is_entity and (sense is not Sense.CONTACT or bool(source.role))
        if (vital := self.vital).paused:  # The time of a pause is no silence.
            vital.lost, vital.heard, vital.changed, vital.lived_hours = vital.lost and now, now, now, signs.lived_hours
        vital.paused = setup.is_paused(source)

    def troubles(self, now: float) -> Iterator[Concern]:
        if (vital := self.vital).paused:
            return
        if vital.lost:
            yield Concern(vital.lost, vital.lost + self._limits.offline_minutes * MINUTE, "unavailable")
        if self._longest_hold and vital.value is not None and is_on(vital.value):
            yield Concern(vital.changed, vital.changed + self._longest_hold, "stuck")
        elif self._has_habit and self._signs.lived_hours - vital.lived_hours > vital.usual_lived_silence:
            yield Concern(vital.heard, now, "silent")
        elif self._has_habit and (usual := vital.usual_silence) < inf:
            yield Concern(vital.heard, vital.heard + usual, "silent")

    @property
    def battery_is_low(self) -> bool:
        if not (battery := self.battery) or battery.value is None:
            return False
        if isinstance(battery.value, str):
            return battery.value in ("on", "low", "critical", "empty")
        # A weak battery's reading wanders with the room's warmth.
        battery.low = battery.value <= self._limits.battery_percent + battery.low * _BATTERY_RECOVERS
        return battery.low


def offline(sensors: list[Health], now: float) -> Iterator[Concern]:
    troubles = [(trouble, one) for one in sensors for trouble in one.troubles(now)]
    for trouble, _ in sorted(troubles, key=lambda pair: pair[0].due)[:1]:
        names = [one.source.title for other, one in troubles if other.key == trouble.key and other.due <= now]
        yield trouble._replace(values={"name": ", ".join(names), "since": trouble.since})


def low_batteries(sensors: list[Health], now: float) -> Iterator[Concern]:
    if names := [one.source.title for one in sensors if one.battery_is_low]:
        yield Concern(0, now, "battery_low", {"name": ", ".join(names)})
