"""Which sensors describe a room, and how. A model is tied to the layout that it was taught with."""

import msgspec

from sensor_bridge.frames import Modality

from ..recording import by_room
from .history import History
from .profiles import Evidence, Profile, profile
from .signals import TICK

SLOW_TICK = 5.0


class Layout(msgspec.Struct, frozen=True):
    entities: list[Profile]
    signals: dict[str, list[str]]
    """The signal names of each fast sensor, in the room or worn."""
    modalities: dict[str, Modality]
    """Of the fast sensors that belong to the room, unlike a wearable that goes from room to room."""
    neighbours: dict[str, list[Profile]]
    """The entities that show someone in each other room."""

    @property
    def fixed_sensors(self) -> list[str]:
        return list(self.modalities)

    @property
    def sensors(self) -> list[str]:
        return [*self.signals, *(entity.id for entity in self.entities)]

    @property
    def is_fast(self) -> bool:
        return bool(self.fixed_sensors)

    @property
    def step(self) -> float:
        return TICK if self.is_fast else SLOW_TICK


def survey(history: History) -> dict[str, Layout]:
    """Each room's layout, from what its sensors have reported so far."""
    rooms = by_room(history.sensors)
    profiles = {
        room: [profile(s, history.states.get(s.id)) for s in sensors if s.modality is Modality.STATE]
        for room, sensors in rooms.items()
    }
    telling = {
        room: [p for p in entities if p.evidence is not Evidence.NEVER] for room, entities in profiles.items()
    }
    layouts = {}
    for room, sensors in rooms.items():
        fixed = {s.id: s.modality for s in sensors if s.id in history.signals}
        worn = sorted(
            s.id for s in history.sensors if s.roams and s not in sensors and s.id in history.signals
        )
        entities = profiles[room]
        if not fixed and not telling[room]:
            # With nothing better, a rise in humidity or light has to stand for a person.
            entities = [msgspec.structs.replace(p, evidence=Evidence.WHILE_ON) for p in entities]
        neighbours = (
            {} if fixed else {other: some for other, some in telling.items() if some and other != room}
        )
        layouts[room] = Layout(
            entities, {id: history.signals[id].names for id in [*fixed, *worn]}, fixed, neighbours
        )
    return layouts
