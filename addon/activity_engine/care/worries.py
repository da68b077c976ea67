"""The rules about people."""

from collections.abc import Iterator
from math import inf

from .alert import Concern, Values
from .clock import HOUR, MINUTE
from .people import SETTLED
from .routine import Routine

_LIE_IN = 4 * HOUR  # After the night's end, sleep is still the likeliest reason for stillness.
_SLEPT = 1 * HOUR


class Worries:
    def __init__(self, routine: Routine) -> None:
        self._routine, self._life, self._people, self._setup = routine, routine.life, routine.people, routine.setup
        self._signs, self._clock, self._limits = routine.people.signs, routine.setup.clock, routine.setup.limits

    def still(self, _: float) -> Iterator[Concern]:
        if not self._people.out_since:
            last, limit = self._signs.last, self._routine.stillness_limit()
            start = max(last, self._life.watched_from)
            due = self._after_sleep(start, self._clock.after_waking(start, limit), limit)
            if self._people.in_bed:
                due = max(due, self._after_sleep(start, start + 2 * limit, limit))
            values: Values = {"since": last or start, "room": self._setup.name(self._signs.room)}
            yield Concern(last, due, "still" if last else "never_stirred", values)

    def stay(self, room: str, now: float) -> Iterator[Concern]:
        signs = self._signs
        if signs.room != room or self._people.out_since:
            return
        fixed, limit = self._routine.stay_limits(room)
        due = max(signs.entered, self._life.watched_from) + limit
        if not self._setup.is_bathroom(room):
            due = self._after_sleep(signs.entered, due, limit)
        # Silence may mean a room without sensors, unless a learned limit shows that leaving is always noticed.
        # With someone lying or sitting elsewhere, stray signs here are no stay either.
        allowed = MINUTE if any(map(self._people.is_in, self._people.rooms - {room})) else limit / 6
        if limit == fixed and max(signs.lull, self._people.unseen_for(room, max(due, now))) > allowed:
            due = inf
        yield Concern(signs.entered, due, "long_stay", {"since": signs.entered, "room": self._setup.name(room)})

    def up_at_night(self, now: float) -> Iterator[Concern]:
        signs, night = self._signs, self._clock.day(now)
        limit = (self._limits.up_at_night_minutes or inf) * MINUTE
        if now < night.dusk:
            return
        # A sensor that chatters by itself is not someone walking about.
        walked = signs.walked if len(self._people.rooms) > 1 else signs.stirred
        if signs.up_since >= night.dusk and signs.rested >= _SLEPT:
            start = signs.up_since
            due = max(start, self._life.watched_from) + limit
            sure = signs.stirred >= due and walked >= start
        else:
            # Someone who has not yet gone to bed is given half the night.
            start = max((night.dusk + night.end) / 2, signs.up_since)
            sure = walked >= (due := max(start, self._life.watched_from) + limit)
        until = min(night.end, signs.stirred + SETTLED)
        yield Concern(start, due if sure else inf, "up_at_night", {"since": signs.up_since}, until)

    def out_at_night(self, _: float) -> Iterator[Concern]:
        if (left := self._people.out_since) and left >= self._clock.day(left).dusk:
            due = left + (self._limits.out_at_night_minutes or inf) * MINUTE
            yield Concern(left, due if left >= self._life.watched_from else inf, "out_at_night", {"since": left})

    def not_back(self, _: float) -> Iterator[Concern]:
        if left := self._people.out_since:
            yield Concern(
                left, max(left, self._life.watched_from) + self._routine.outing_limit(), "not_back", {"since": left}
            )

    def missed(self, now: float) -> Iterator[Concern]:
        life, today, left = self._life, self._routine.today, self._people.out_since
        outings = today.outings + ([(left, now)] if left else [])
        for habit, due in self._routine.expected:
            if today.first(habit.what, habit.part) is not None or habit.what in life.doing.keys() | today.struck:
                continue
            start, earliest, by = (self._clock.at(today.date, at) for at in (habit.part, habit.earliest, habit.by))
            # Whoever is out at the usual time eats out. If they have not been seen at all, other rules tell of that.
            out = sum(max(0, min(by, back) - max(earliest, gone)) for gone, back in outings)
            if max(life.watched_from, life.patchy_until) <= start <= self._signs.last and out <= (by - earliest) / 2:
                if due <= now:
                    today.missed.add(habit.what)
                    today.told = (by, now) if by >= today.told[1] else today.told
                # What was already late when another habit raised the alert is the same late day.
                if today.told[0] != by < today.told[1]:
                    continue
                values = {"name": self._setup.name(habit.what), "time": self._clock.hands(habit.by)}
                yield Concern(by, due, "missed", values, self._routine.tomorrow)

    def _after_sleep(self, start: float, due: float, limit: float) -> float:
        """What would fall due in the night or soon after it waits for a late riser."""
        day = self._clock.day(due)
        dawn = day.end if due > day.dusk else day.start
        return max(due, dawn + min(_LIE_IN, limit)) if start < dawn else due
