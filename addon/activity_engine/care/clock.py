"""The home's own clock. Durations are real time; times of day follow the clocks when they change."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

MINUTE, HOUR, DAY = 60, 3600, 86_400


class Daytime(NamedTuple):
    """A day runs from the end of one night to the end of the next."""

    date: date
    start: float
    dusk: float
    end: float


class Clock:
    def __init__(self, zone: ZoneInfo, night_starts: time, night_ends: time) -> None:
        self._zone, self._dusk, self._dawn = zone, night_starts, night_ends
        self._days: dict[date, Daytime] = {}
        self._latest = self._daytime(date(2000, 1, 1))

    def day(self, t: float) -> Daytime:
        if not self._latest.start <= t < self._latest.end:
            day = self._daytime(datetime.fromtimestamp(t, self._zone).date())
            self._latest = day if t >= day.start else self._daytime(day.date - timedelta(1))
        return self._latest

    def minute(self, t: float) -> int:
        """How far the hands have moved since the day began."""
        began = datetime.combine(self.day(t).date, self._dawn, self._zone)
        return max(0, (datetime.fromtimestamp(t, self._zone) - began) // timedelta(minutes=1))

    def at(self, day: date, minute: int) -> float:
        return (datetime.combine(day, self._dawn, self._zone) + timedelta(minutes=minute)).timestamp()

    def waking(self, start: float, end: float) -> float:
        """The seconds between two times, but for nights."""
        total = 0.0
        while start < end:
            day = self.day(start)
            total, start = total + max(0, min(end, day.dusk) - start), day.end
        return total

    def after_waking(self, start: float, seconds: float) -> float:
        """When so many seconds will have passed, not counting nights."""
        while start + seconds > (day := self.day(start)).dusk:
            start, seconds = day.end, seconds - max(0, day.dusk - start)
        return start + seconds

    def show(self, t: float, now: float) -> str:
        """With its date only where the time alone would mislead."""
        return datetime.fromtimestamp(t, self._zone).strftime("%H:%M" if now - t < DAY - HOUR else "%Y-%m-%d %H:%M")

    def hands(self, minute: int) -> str:
        """What the clock shows at this minute of any day."""
        return f"{datetime.combine(date.min, self._dawn) + timedelta(minutes=minute):%H:%M}"

    def _daytime(self, day: date) -> Daytime:
        if day not in self._days:
            evening = day + timedelta(self._dusk < self._dawn)
            dusk, end = datetime.combine(evening, self._dusk, self._zone).timestamp(), self.at(day + timedelta(1), 0)
            self._days[day] = Daytime(day, self.at(day, 0), min(dusk, end), end)
        return self._days[day]
