"""The rules about people: fixed limits from the first day, tightened by what the diary shows."""

from collections.abc import Iterator
from math import inf

from msgspec import Struct

from .alert import Concern, Values
from .clock import HOUR, MINUTE
from .diary import DAYS_KEPT, OUTING, STILLNESS, Day, Habit, Habits
from .people import SETTLED, People
from .sensors import Sense
from .setup import ACTIVITY, Setup

_LIE_IN = 4 * HOUR  # After the night's end, sleep is still the likeliest reason for stillness.
_SLEPT = 1 * HOUR
_SHORTEST_STILLNESS, _SHORTEST_OUTING, _SHORTEST_STAY, _SHORTEST_BATH = 3 * HOUR, 8 * HOUR, 3 * HOUR, 45 * MINUTE


class Life(Struct):
    days: list[Day] = []
    """The last is today."""
    watched_from: float = 0.0
    """The end of the latest time in which signs may have been missed, or did not count."""
    patchy_until: float = 0.0
    """The same, for the signs of some room."""
    doing: dict[str, float] = {}
    """Since when each activity has been under way."""


class Routine:
    def __init__(self, life: Life, people: People, setup: Setup, now: float) -> None:
        self._life, self._people, self._signs, self._setup = life, people, people.signs, setup
        self._clock, self._limits = setup.clock, setup.limits
        self._late, self._tomorrow = (setup.limits.missed_minutes or 0) * MINUTE, 0.0
        self.habits = Habits([])
        self.expected: list[tuple[Habit, float]] = []
        """The habits that can be seen to be missed before nightfall, and when each counts as missed today."""
        self.turn_page(now)

    @property
    def today(self) -> Day:
        return self._life.days[-1]

    def turn_page(self, now: float) -> None:
        if now < self._tomorrow:
            return
        days, day = self._life.days, self._clock.day(now)
        if not days or days[-1].date != day.date:
            days[:] = [*(one for one in days[-DAYS_KEPT:] if one.date != day.date), Day(day.date)]
            self.today.ordinary = self._life.watched_from <= day.start + HOUR
        self._tomorrow, self.habits = day.end, Habits(days[:-1])
        self.expected = list(self._expect(day.dusk))

    def excuse(self, now: float) -> None:
        """Signs up to now may have been missed, or do not count."""
        self._life.watched_from = now
        self.distrust(now)

    def distrust(self, now: float) -> None:
        self._life.patchy_until, self.today.ordinary = now, False

    def note_activity(self, t: float, id: str, *, on: bool) -> None:
        self.turn_page(t)
        if on:
            self._life.doing[id] = t
            self.today.see(id, self._clock.minute(t))
        elif start := self._life.doing.pop(id, None):
            self.today.done[id] = self.today.done.get(id, (0, 0))[0] + t - start, t

    def note_sign(self, t: float, room: str) -> None:
        """Call before `People` takes the sign in, while it still shows what the sign ends."""
        self.turn_page(t)
        signs, today, watched_from = self._signs, self.today, self._life.watched_from
        today.first_sign = today.first_sign or t
        if room != signs.room or t // MINUTE != signs.last // MINUTE:
            today.see(room, self._clock.minute(t))
        if signs.last < watched_from:
            return
        if left := signs.left:
            if t - left > SETTLED:
                today.lasted(OUTING, t - left)
                today.outings.append((left, t))
            return
        if not self._people.in_bed:
            today.lasted(STILLNESS, self._clock.waking(signs.last, t))
        if room != signs.room and signs.entered >= watched_from:
            today.lasted(signs.room, t - signs.entered)

    def stillness_limit(self) -> float:
        fixed = (self._limits.still_hours or inf) * HOUR * (2 if self._setup.sees_one_room else 1)
        return self.habits.limit(STILLNESS, fixed, _SHORTEST_STILLNESS)

    def outing_limit(self) -> float:
        return self.habits.limit(OUTING, (self._limits.out_hours or inf) * HOUR, _SHORTEST_OUTING)

    def stay_limits(self, room: str) -> tuple[float, float]:
        """The fixed one, and the one in force."""
        if self._setup.is_bathroom(room):
            fixed, shortest = (self._limits.bathroom_minutes or inf) * MINUTE, _SHORTEST_BATH
        else:
            fixed, shortest = (self._limits.stay_hours or inf) * HOUR, _SHORTEST_STAY
        patchy = self._life.patchy_until >= self._signs.entered
        return fixed, fixed if patchy else self.habits.limit(room, fixed, shortest)

    def _expect(self, dusk: float) -> Iterator[tuple[Habit, float]]:
        setup = self._setup
        rooms = self._people.rooms - {one.place for one in setup.sensing(Sense.EXIT)}
        for habit in self.habits.daily:
            what, late = habit.what, self._clock.at(self.today.date, habit.by) + self._late
            if what not in (setup.names if what.startswith(ACTIVITY) else rooms) or late > dusk:
                continue
            # Being in a kitchen or a bathroom stands in for eating and washing. Other rooms have all day.
            if what.startswith(ACTIVITY) or setup.is_kitchen(what) or setup.is_bathroom(what):
                yield habit, min(dusk, late + habit.leeway * MINUTE)
            elif not habit.part:
                yield habit, dusk

    def still(self, _: float) -> Iterator[Concern]:
        if not self._people.out_since:
            last, limit = self._signs.last, self.stillness_limit()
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
        fixed, limit = self.stay_limits(room)
        due = max(signs.entered, self._life.watched_from) + limit
        if limit >= _SHORTEST_STAY:
            due = self._after_sleep(signs.entered, due, limit)
        # Silence may mean a room without sensors, unless leaving this one has always been noticed.
        # With someone lying or sitting elsewhere, stray signs here are no stay.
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
            yield Concern(left, max(left, self._life.watched_from) + self.outing_limit(), "not_back", {"since": left})

    def missed(self, now: float) -> Iterator[Concern]:
        life, today, left = self._life, self.today, self._people.out_since
        outings = today.outings + ([(left, now)] if left else [])
        for habit, due in self.expected:
            if today.first(habit.what, habit.part) is not None or habit.what in life.doing:
                continue
            start, earliest, by = (self._clock.at(today.date, at) for at in (habit.part, habit.earliest, habit.by))
            # Whoever is out at the usual time eats out. If they have not been seen at all, other rules tell of that.
            out = sum(max(0, min(by, back) - max(earliest, gone)) for gone, back in outings)
            if max(life.watched_from, life.patchy_until) <= start <= self._signs.last and out <= (by - earliest) / 2:
                if due <= now:
                    today.missed.add(habit.what)
                values = {"name": self._setup.name(habit.what), "time": self._clock.show(by, by)}
                yield Concern(by, due, "missed", values, self._tomorrow)

    def _after_sleep(self, start: float, due: float, limit: float) -> float:
        """What would fall due in the night or soon after it waits for a late riser."""
        day = self._clock.day(due)
        dawn = day.end if due > day.dusk else day.start
        return max(due, dawn + min(_LIE_IN, limit)) if start < dawn else due
