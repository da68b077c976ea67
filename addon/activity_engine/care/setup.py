"""All that the rules need to know of a home."""

from collections.abc import Iterable
from functools import cached_property
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import asdict, replace

from ..recording import WHOLE_HOME, Sensor
from ..recording.room_words import BATHROOM, BEDROOM, KITCHEN, TOILET
from .clock import Clock
from .gauges import QUANTITIES, Heat, Level, gauge_for
from .sensors import LIFE, WATCHFUL, Sense, Source, mentions
from .settings import Limits, Watched

ACTIVITY = "/"
"""Marks an activity's id among those of sensors, none of which holds a slash."""


class Setup(Struct, frozen=True, dict=True):
    sources: list[Source]
    limits: Limits = Limits()
    time_zone: str = "UTC"
    names: dict[str, str] = {}
    """Of rooms, and of the activities that are being recognised."""
    paused: frozenset[str] = frozenset()
    """Rooms in which only appliances are watched, and nothing is stored or learned."""

    @cached_property
    def clock(self) -> Clock:
        return Clock(ZoneInfo(self.time_zone), self.limits.night_starts, self.limits.night_ends)

    @cached_property
    def gauged(self) -> list[tuple[Source, Level]]:
        """The sensors that tell whether an appliance is on, but for those that a better one makes misleading."""
        found = [(source, gauge) for source in self.sources if (gauge := gauge_for(source))]
        direct = {(one.role, one.place) for one, gauge in found if one.domain != "switch" and type(gauge) is not Heat}

        def misleads(one: Source, gauge: Level) -> bool:
            # A plug's relay is on all day, and a fridge warms up with its door shut too.
            weak = one.domain == "switch" or (one.role == "fridge" and isinstance(gauge, Heat))
            return weak and one.role != "appliance" and (one.role, one.place) in direct

        return [pair for pair in found if not misleads(*pair)]

    @cached_property
    def needed(self) -> list[Source]:
        """Each sensor that some rule rests on, once."""
        needed = [*(one for one in self.sources if one.sense), *(one for one, _ in self.gauged)]
        return list({one.id: one for one in needed}.values())

    @cached_property
    def batteries(self) -> set[str]:
        return {one.battery for one in self.needed if one.battery}

    @cached_property
    def robots(self) -> set[str]:
        return {one.id for one in self.sources if one.is_robot}

    @cached_property
    def entities(self) -> set[str]:
        """Those whose states matter."""
        return {one.id for one in self.needed if one.is_entity} | self.batteries | self.robots

    @cached_property
    def meters(self) -> set[str]:
        """The entities that report numbers."""
        return {one.id for one, _ in self.gauged if one.unit or (one.domain == "sensor" and one.measure in QUANTITIES)}

    @cached_property
    def watchful(self) -> set[str]:
        """The rooms that can be seen to be empty."""
        return {one.place for one in self.sensing(*WATCHFUL) if one.is_entity or not self.is_paused(one)}

    @cached_property
    def guarding(self) -> set[str]:
        """The sensors that alerts about appliances rest on. Those that are entities are heard even in a pause."""
        rooms = {room for one, _ in self.gauged for room in self.around(one.place)}
        near = {one.id for one in self.sensing(*WATCHFUL, Sense.CONTACT, Sense.EXIT) if one.place in rooms}
        return {one.id for one, _ in self.gauged} | near | self.robots

    @cached_property
    def sees_one_room(self) -> bool:
        """Whether all signs of life come from one place, which is then often still."""
        return len({one.room or one.id for one in self.sensing(*LIFE, Sense.EXIT)}) < 2

    def around(self, room: str) -> set[str]:
        """Where someone counts as near. Unplaced sensors stand in, and an unplaced appliance may be anywhere."""
        if room in self.watchful:
            return {room}
        return {room, *self.watchful} if room == WHOLE_HOME else {room, WHOLE_HOME}

    def is_paused(self, source: Source) -> bool:
        return source.place in self.paused

    def sensing(self, *senses: Sense) -> list[Source]:
        return [source for source in self.needed if source.sense in senses]

    def is_bathroom(self, room: str) -> bool:
        return mentions(f"{room} {self.name(room)}", f"{BATHROOM} {TOILET}")

    def is_bedroom(self, room: str) -> bool:
        return mentions(f"{room} {self.name(room)}", BEDROOM)

    def is_kitchen(self, room: str) -> bool:
        return mentions(f"{room} {self.name(room)}", KITCHEN)

    def name(self, id: str) -> str:
        return self.names.get(id, id)


def sources_of(sensors: Iterable[Sensor], watched: Iterable[Watched]) -> list[Source]:
    """The sensors that the user has listed for care, and then the home's others."""
    known = {sensor.id: replace(Source(**asdict(sensor)), role="") for sensor in sensors}
    sources = [overlaid(known.get(one.id, Source(one.id)), one) for one in watched]
    listed = {source.id for source in sources}
    return sources + [source for id, source in known.items() if id not in listed]


def overlaid(source: Source, told: Watched | Source) -> Source:
    return replace(source, **{field: value for field, value in asdict(told).items() if value not in ("", None)})
