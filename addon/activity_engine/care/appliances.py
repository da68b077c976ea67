"""Left unattended: one rule for stoves, fridges, taps and whatever the user adds."""

from collections.abc import Iterator
from math import inf

from msgspec import Struct, field

from .alert import Concern, Values
from .clock import MINUTE
from .gauges import Dial, Heat, Level, is_on
from .health import Vital
from .people import People
from .sensors import Source
from .settings import Limits

_THERMOSTAT_PAUSE = 10 * MINUTE
_WATER_PAUSE = 1 * MINUTE
_WARMING_UP = 30 * MINUTE  # By then any thermostat has paused.
_LEAST_DUTY = 0.03
_UNSEEN_COOK = 3  # Times the limit, where nothing would see someone at the stove, or a robot vacuum hides them.
_FRIDGE_RECOVERS = 6 * MINUTE
_COOLING = 10 * MINUTE  # Added to the limit of a hot/not-hot sensor that is known to stay hot.


class Use(Struct):
    """An appliance's latest use, through the pauses of its thermostat."""

    dial: Dial = field(default_factory=Dial)
    on: bool = False
    start: float = 0.0
    switched: float = 0.0
    seconds_on: float = 0.0
    longest_pause: float = 0.0
    cooled_alone: bool = False
    """Whether its hot/not-hot sensor last went cold by itself, a good while after the cook had left."""
    holds_heat: bool = False
    """Whether some earlier use has ended that way."""

    def is_under_way(self, now: float) -> bool:
        return self.on or now < self.switched + 1.5 * self.longest_pause


def use_key(source: Source, gauge: Level) -> str:
    """What a use is remembered by. With another unit or threshold, what was learned no longer holds."""
    return f"{source.role} {source.id} {source.unit} {gauge.floor}"


class Appliance:
    def __init__(self, source: Source, gauge: Level, use: Use, vital: Vital, people: People, limits: Limits) -> None:
        self.source, self.use = source, use
        self._gauge, self._vital, self._people, self._room = gauge, vital, people, source.place
        self._minutes: float = source.minutes or getattr(limits, f"{source.role}_minutes")
        self._longest = max(limits.stove_longest_minutes, self._minutes)
        self._warm_fridge = source.role == "fridge" and isinstance(gauge, Heat) and source.is_entity
        self._hot_or_not = source.role == "stove" and source.measure == "heat" and not source.minutes
        self._pause = _WATER_PAUSE if source.role == "tap" else _THERMOSTAT_PAUSE
        if source.domain == "switch" or (source.role == "fridge" and not self._warm_fridge):
            self._pause = 0 if source.is_entity else _WATER_PAUSE

    def hear(self, t: float, value: float | str | None) -> bool:
        """Whether this is news. A sensor that vanishes leaves its appliance as it was."""
        use, dial = self.use, self.use.dial
        before = dial.flips
        if value is None:
            dial.flips = None
            # It may have gone between two pulses of its thermostat.
            pausing = self._people.last_near(self._room) < use.switched > t - 1.25 * use.longest_pause
            return self._switch(t, use.on or pausing)
        on = is_on(value) if isinstance(value, str) else self._gauge.read(dial, t, value)
        return self._switch(t, on) or (dial.flips or inf) < (before or inf)

    def concerns(self, now: float) -> Iterator[Concern]:
        use, limit = self.use, self._minutes * MINUTE
        if (flips := use.dial.flips) and flips <= now:
            use.dial.flips = None
            self._switch(flips, not use.on)
        sure_until = lasts = inf
        # Never due, these two have the rule looked at for as long as the use lasts.
        yield Concern(0, inf, "", until=inf if use.on else use.switched + self._pause)
        yield Concern(0, inf, "", until=use.dial.flips or 0)
        if not use.on:
            # A pause like those before is no reason to wait, and one a little longer is no reason to relax.
            sure_until = use.switched + min(1.25 * use.longest_pause, limit / 2)
            lasts = use.switched + max(self._least_hold(limit), 1.5 * use.longest_pause)
            if now >= lasts:
                return
        for since, due, key, minutes in self._deadlines(limit):
            values: Values = {"name": self.source.title, "since": use.start, "minutes": minutes}
            due = due if max(due, now) <= sure_until else inf
            yield Concern(since, due, "lost_while_on" if self._vital.lost else key, values, lasts)

    def _deadlines(self, limit: float) -> Iterator[tuple[float, float, str, float]]:
        start, role = self.use.start, self.source.role
        if (near := self._people.last_near(self._room)) < inf:
            alone = max(start, near)
            unseen = role == "stove" and not self._people.can_see(self._room)
            if self._people.was_hidden(alone) or (unseen and self._people.signs.last < alone + limit / 2):
                limit *= _UNSEEN_COOK
            elif self._hot_or_not and self.use.holds_heat:
                limit += _COOLING
            if self._warm_fridge:
                yield alone, alone + max(limit, _FRIDGE_RECOVERS), "fridge_warm", 0
            else:
                yield alone, alone + limit, f"{role}_unattended", limit / MINUTE
        if role == "stove":
            # Told apart from the concern above, which may have begun at the same time.
            yield -start, start + self._longest * MINUTE, "stove_on_too_long", self._longest

    def _least_hold(self, limit: float) -> float:
        use = self.use
        # A plug that samples now and then can miss several pulses in a row.
        cycling = use.longest_pause and self._people.last_near(self._room) < use.switched
        if cycling or self._gauge.is_stirring(use.dial):
            return min(self._pause, limit)
        steady = not use.longest_pause and use.switched - use.start > _WARMING_UP
        return min(limit / 2, self._pause / 2, MINUTE if steady else inf)

    def _switch(self, t: float, on: bool) -> bool:
        use = self.use
        if on == use.on:
            return False
        lasted = t - use.switched
        if not on:
            use.seconds_on += lasted
            use.cooled_alone = self._hot_or_not and self._cools_alone(t)
        elif lasted <= self._longest_pause(t) and use.seconds_on >= _LEAST_DUTY * (t - use.start):
            use.longest_pause = max(use.longest_pause, lasted)
        else:
            use.start, use.seconds_on, use.longest_pause = t, 0, 0
            use.holds_heat |= use.cooled_alone  # Only now is it plain that this was no pause of a thermostat.
        use.on, use.switched = on, t
        return True

    def _cools_alone(self, t: float) -> bool:
        alone, limit = t - max(self.use.start, self._people.last_near(self._room)), self._minutes * MINUTE
        return self._people.can_see(self._room) and limit / 2 < alone <= limit + _COOLING

    def _longest_pause(self, t: float) -> float:
        """What comes back on with nobody there was never switched off."""
        alone = self._people.can_see(self._room) and self._people.last_near(self._room) < t - self._pause / 2
        return self._pause * (3 if alone and self._pause == _THERMOSTAT_PAUSE else 1)
