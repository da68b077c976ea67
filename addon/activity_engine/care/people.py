"""Where people were last seen, and whether they have gone out."""

from math import inf

from msgspec import Struct

from .clock import HOUR, MINUTE
from .sensors import Sense
from .setup import Setup

_BY_THE_DOOR, _INDOORS = 90.0, 30.0  # How long after the door sensors may still report whoever left.
_SHORTEST_OUTING = 10 * MINUTE
SETTLED = 20 * MINUTE
"""Without a sign for so long, someone is no longer up and about."""


class Signs(Struct):
    """A sign of life is a change: a sensor that holds may be holding someone who cannot move."""

    last: float = 0.0
    room: str = ""
    forgotten: bool = False
    """Whether the last is kept only to time alerts from."""
    entered: float = 0.0
    """When the signs in that room began, with none elsewhere since."""
    lull: float = 0.0
    """The longest that it has shown nobody since."""
    near: dict[str, float] = {}
    left: float | None = None
    arrived: float = 0.0
    stirred: float = 0.0
    """The last sign outside the bedroom, where turning over sets off motion sensors."""
    up_since: float = 0.0
    rested: float = 0.0
    """For how long all was quiet before that."""
    walked: float = 0.0
    """When a sign last came from another room than the one before."""
    cleaning: set[str] = set()
    """The robots that are about. While any is, motion sensors read as off."""
    lived_hours: int = 0
    """How many hours have had a sign: a clock that stands still while nobody is home."""


class People:
    def __init__(self, signs: Signs, setup: Setup) -> None:
        self.signs, self._setup = signs, setup
        signs.cleaning &= setup.robots
        self._cleaned = 0.0
        self.senses = {one.id: (sense, one.place) for one in setup.sources if (sense := one.sense)}
        self.rooms = {room for _, room in self.senses.values()}
        self._holding: dict[str, set[str]] = {room: set() for room in self.rooms}
        self._bedrooms = set(filter(setup.is_bedroom, self.rooms))
        self.in_bed: set[str] = set()
        self.has_exit, self._has_bed = bool(setup.sensing(Sense.EXIT)), bool(setup.sensing(Sense.BED))

    def can_see(self, room: str) -> bool:
        return not self._setup.watchful.isdisjoint(self._setup.around(room))

    def note_robot(self, t: float, id: str, *, on: bool) -> None:
        if id in self.signs.cleaning and not on:
            self._cleaned = t
        (self.signs.cleaning.add if on else self.signs.cleaning.discard)(id)

    def was_hidden(self, since: float) -> bool:
        return bool(self.signs.cleaning) or self._cleaned > since

    def last_near(self, room: str) -> float:
        """Endless while someone is there."""
        return max(inf if self._holding.get(one) else self.signs.near.get(one, 0) for one in self._setup.around(room))

    def is_in(self, room: str) -> bool:
        return bool(self._holding.get(room)) or any(self.senses[id][1] == room for id in self.in_bed)

    def unseen_for(self, room: str, now: float) -> float:
        return 0 if self.is_in(room) else now - max(self.signs.near.get(room, 0), self.signs.last)

    @property
    def out_since(self) -> float | None:
        """With someone in bed, it was a visitor who left."""
        return None if self.in_bed else self.signs.left

    def hold(self, t: float, id: str, on: bool) -> None:
        sense, room = self.senses[id]
        if room == self.signs.room and room not in self._setup.paused:
            self.signs.lull = max(self.signs.lull, self.unseen_for(room, t))
        if sense not in (Sense.CONTACT, Sense.EXIT):
            holding = self.in_bed if sense is Sense.BED else self._holding[room]
            if sense is not Sense.BED and (on or id in holding):
                self.signs.near[room] = t
            (holding.add if on else holding.discard)(id)

    def sign(self, t: float, id: str) -> None:
        (sense, room), signs = self.senses[id], self.signs
        if sense is Sense.EXIT:
            if signs.left and t - signs.last > _SHORTEST_OUTING:
                signs.left, signs.arrived = None, t
            elif t - signs.arrived > _BY_THE_DOOR:
                signs.left = t
        elif signs.left and t - signs.left > (_BY_THE_DOOR if room == signs.room else _INDOORS):
            signs.left = None
        if sense is Sense.BED:
            signs.up_since = t
        elif room not in self._bedrooms:
            if t - signs.stirred > SETTLED or self.in_bed:
                # Where there is a bed to tell, a quiet hour elsewhere was the television.
                slept = signs.up_since > signs.stirred if self._has_bed else signs.stirred and signs.arrived < t
                signs.up_since, signs.rested = t, t - signs.stirred if slept else 0
            signs.stirred = t
        if sense is not Sense.BED:
            signs.near[room] = t
        if room != signs.room or sense is Sense.EXIT:
            signs.entered, signs.lull = t, 0
            signs.walked = t if t - signs.last < SETTLED else signs.walked
        signs.lived_hours += t // HOUR != signs.last // HOUR
        signs.last, signs.room, signs.forgotten = t, room, False
