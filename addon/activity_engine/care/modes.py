"""When the routine does not count: away mode, a visitor, a pause, an outage."""

from msgspec import Struct

from .clock import HOUR, MINUTE
from .health import Vital
from .people import People
from .routine import Routine

_BRIEF_OUTAGE = 15 * MINUTE
_SURELY_HOME = 6  # Hours with signs of life after which away mode is plainly wrong.


class Modes(Struct):
    away_since: float | None = None
    lived_hours_then: int = 0
    visitor_until: float | None = None
    excused: bool = False
    patchy_since: float | None = None
    """Since when some room has had no sensor that works."""
    blind_since: float | None = None
    """Since when no room has had one."""

    def note_sign(self, t: float, quiet: float, people: People) -> bool:
        """Whether this sign, after so many quiet seconds, ends away mode."""
        if not (since := self.away_since):
            return False
        back = people.signs.arrived > since if people.has_exit else quiet > HOUR and t > since + HOUR
        if back or people.signs.lived_hours >= self.lived_hours_then + _SURELY_HOME:
            self.away_since = None
        return not self.away_since

    def update(self, now: float, people: People, vitals: dict[str, Vital], routine: Routine, *, paused: bool) -> None:
        if self.visitor_until and self.visitor_until <= now:
            self.visitor_until = None
        was_excused, self.excused = self.excused, bool(self.away_since or self.visitor_until or paused)
        if was_excused or self.excused or now - (self.blind_since or now) > _BRIEF_OUTAGE:
            routine.excuse(now)
        elif now - (self.patchy_since or now) > _BRIEF_OUTAGE:
            routine.distrust(now)
        working = {room for id, (_, room) in people.senses.items() if not vitals[id].lost}
        self.patchy_since = None if working == people.rooms else self.patchy_since or now
        self.blind_since = None if working else self.blind_since or now
