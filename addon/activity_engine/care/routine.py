"""Keeps the diary, and gives the limits in force: fixed from the first day, and tightened by habits."""

from collections.abc import Iterator
from math import inf

from msgspec import Struct

from .clock import HOUR, MINUTE
from .diary import DAYS_KEPT, OUTING, STILLNESS, Day, Habit, Habits
from .people import SETTLED, People
from .sensors import Sense
from .setup import ACTIVITY, Setup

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
        self.life, self.people, self._signs, self.setup = life, people, people.signs, setup
        self._clock, self._limits = setup.clock, setup.limits
        self._late, self.tomorrow = (setup.limits.missed_minutes or 0) * MINUTE, 0.0
        self.habits = Habits([])
        self.expected: list[tuple[Habit, float]] = []
        """The habits that can be seen to be missed before nightfall, and when each counts as missed today."""
        self.turn_page(now)

    @property
    def today(self) -> Day:
        return self.life.days[-1]

    def turn_page(self, now: float) -> None:
        if now < self.tomorrow:
            return
        days, day = self.life.days, self._clock.day(now)
        if not days or days[-1].date != day.date:
            days[:] = [*(one for one in days[-DAYS_KEPT:] if one.date != day.date), Day(day.date)]
            self.today.ordinary = self.life.watched_from <= day.start + HOUR
        self.tomorrow = day.end
        self.habits = Habits(days[:-1], set(filter(self.setup.is_kitchen, self.people.rooms)))
        self.expected = list(self._expect(day.dusk))

    def excuse(self, now: float) -> None:
        """Signs up to now may have been missed, or do not count."""
        self.life.watched_from = now
        self.distrust(now)

    def distrust(self, now: float) -> None:
        self.life.patchy_until, self.today.ordinary = now, False

    def note_activity(self, t: float, id: str, *, on: bool) -> None:
        self.turn_page(t)
        if on:
            self.life.doing[id] = t
            self.today.see(id, self._clock.minute(t))
        elif start := self.life.doing.pop(id, None):
            self.today.done[id] = self.today.done.get(id, (0, 0))[0] + t - start, t

    def note_sign(self, t: float, room: str) -> None:
        """Call before `People` takes the sign in, while it still shows what the sign ends."""
        self.turn_page(t)
        signs, today, watched_from = self._signs, self.today, self.life.watched_from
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
        if not self.people.in_bed:
            today.lasted(STILLNESS, self._clock.waking(signs.last, t))
        if room != signs.room and signs.entered >= watched_from:
            today.lasted(signs.room, t - signs.entered)

    def stillness_limit(self) -> float:
        fixed = (self._limits.still_hours or inf) * HOUR * (2 if self.setup.sees_one_room else 1)
        return self.habits.limit(STILLNESS, fixed, _SHORTEST_STILLNESS)

    def outing_limit(self) -> float:
        return self.habits.limit(OUTING, (self._limits.out_hours or inf) * HOUR, _SHORTEST_OUTING)

    def stay_limits(self, room: str) -> tuple[float, float]:
        """The fixed one, and the one in force."""
        if self.setup.is_bathroom(room):
            fixed, shortest = (self._limits.bathroom_minutes or inf) * MINUTE, _SHORTEST_BATH
        else:
            fixed, shortest = (self._limits.stay_hours or inf) * HOUR, _SHORTEST_STAY
        patchy = self.life.patchy_until >= self._signs.entered
        return fixed, fixed if patchy else self.habits.limit(room, fixed, shortest)

    def _expect(self, dusk: float) -> Iterator[tuple[Habit, float]]:
        setup = self.setup
        rooms = self.people.rooms - {one.place for one in setup.sensing(Sense.EXIT)}
        for habit in self.habits.daily:
            what, late = habit.what, self._clock.at(self.today.date, habit.by) + self._late
            if what not in (setup.names if what.startswith(ACTIVITY) else rooms) or late > dusk:
                continue
            # Being in a kitchen or a bathroom stands in for eating and washing. Other rooms have all day.
            timed = what.startswith(ACTIVITY) or setup.is_kitchen(what) or setup.is_bathroom(what)
            # Recognition misses an episode now and then, which a room's sensors do not.
            leeway = habit.leeway * MINUTE * (1 if what in rooms else 2)
            if timed and late + leeway / 2 <= dusk:
                yield habit, min(dusk, late + leeway)
            elif what in rooms and not habit.part:
                yield habit, dusk
