"""A few numbers for each recent day, and the habits that the ordinary ones show."""

from collections.abc import Container, Iterator, Sequence
from datetime import date
from itertools import dropwhile
from statistics import median
from typing import NamedTuple

from msgspec import Struct

DAYS_KEPT = 28
ENOUGH_DAYS = 10
PARTS = (0, 300, 600)
"""The minutes after the night's end at which the morning, the midday and the evening begin."""
STILLNESS, OUTING = "/stillness", "/outing"
_ENOUGH_SPELLS = 7
_HEADROOM = 2
_GIVEN_UP_AFTER = 3


class Day(Struct):
    date: date
    ordinary: bool = True
    """Watched from start to end, with no holiday, visitor, outage or routine alert."""
    forgotten: bool = False
    struck: set[str] = set()
    """The rooms and activities that were forgotten, so that the day says nothing of them."""
    first_sign: float | None = None
    firsts: dict[str, dict[int, int]] = {}
    """For each room and activity, the minute at which it was first seen in each part of the day."""
    longest: dict[str, float] = {}
    """The seconds of the longest stillness, outing, and stay in each room."""
    done: dict[str, tuple[float, float]] = {}
    """Each activity's seconds in all, and when it was last seen."""
    outings: list[tuple[float, float]] = []
    missed: set[str] = set()
    told: tuple[float, float] = (0, 0)
    """By when the latest habit to raise an alert was usual, and when it raised it."""

    def see(self, what: str, minute: int) -> None:
        self.firsts.setdefault(what, {}).setdefault(max(part for part in PARTS if part <= minute), minute)

    def lasted(self, what: str, seconds: float) -> None:
        if seconds > self.longest.get(what, 0):
            self.longest[what] = seconds

    def emptied(self) -> "Day":
        return Day(self.date, ordinary=False, forgotten=True)

    def strike(self, subjects: set[str]) -> None:
        self.struck, self.missed = self.struck | subjects, self.missed - subjects
        self.outings = [] if OUTING in subjects else self.outings
        for what in subjects:
            for table in (self.firsts, self.longest, self.done):
                table.pop(what, None)

    def first(self, what: str, part: int) -> int | None:
        return min((minute for minute in self.firsts.get(what, {}).values() if minute >= part), default=None)


class Habit(NamedTuple):
    """A room or an activity that is seen nearly every day between two minutes."""

    what: str
    part: int
    earliest: int
    by: int
    leeway: float
    """Minutes: the looser the habit and the fewer its days, the more."""


class Habits:
    def __init__(self, days: Sequence[Day], kitchens: Container[str] = ()) -> None:
        ordinary = [day for day in days if day.ordinary and day.first_sign]
        ordinary = ordinary if len(ordinary) >= ENOUGH_DAYS else []
        self.daily: list[Habit] = []
        for what in sorted({what for day in ordinary for what in day.firsts}):
            # Days with an alert teach nothing, so a habit that has been given up would otherwise alert for weeks.
            if sum(what in day.missed for day in days[-7:]) < _GIVEN_UP_AFTER:
                # A missed meal matters enough to be worth a needless alert now and then.
                self.daily += _habits_of(what, ordinary, odd_one_in=10 if what in kitchens else 20)
        self.longest: dict[str, float] = {}
        for what in {what for day in ordinary for what in day.longest}:
            if len(spells := [day.longest[what] for day in ordinary if what in day.longest]) >= _ENOUGH_SPELLS:
                self.longest[what] = max(spells)

    def limit(self, what: str, fixed: float, shortest: float) -> float:
        """Learning may tighten a limit, and never loosens it."""
        return min(fixed, max(shortest, _HEADROOM * self.longest.get(what, fixed)))


def _habits_of(what: str, days: Sequence[Day], odd_one_in: int) -> Iterator[Habit]:
    # The days before a room had sensors, or an activity a name, say nothing of it.
    days, by = [day for day in dropwhile(lambda day: what not in day.firsts, days) if what not in day.struck], -1
    if len(days) < ENOUGH_DAYS:
        return
    for part in PARTS:
        kept = len(days) - len(days) // odd_one_in
        minutes = sorted(minute for day in days if (minute := day.first(what, part)) is not None)[:kept]
        if len(minutes) == kept and (latest := -(-minutes[-1] // 10) * 10) > by:
            by = latest
            yield Habit(what, part, minutes[0], by, (by - median(minutes)) * 2 * ENOUGH_DAYS / len(days))
