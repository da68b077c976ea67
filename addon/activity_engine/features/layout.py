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
    modalities: dict[str, Modality]
    """The room's own fast sensors."""
    signals: dict[str, list[str]]
    """The signal names of those, and of wearables that go from room to room."""
    elsewhere: list[Profile]
    """The entities that show someone in other rooms."""

    @property
    def sensors(self) -> list[str]:
        return [*self.signals, *(entity.id for entity in self.entities)]

    @property
    def is_fast(self) -> bool:
        return bool(self.modalities)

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
    telling = [(room, p) for room, some in profiles.items() for p in some if p.evidence is not Evidence.NEVER]
    wearables = sorted(sensor.id for sensor in history.sensors if sensor.roams and sensor.id in history.signals)
    layouts = {}
    for room, entities in profiles.items():
        fast = {sensor.id: sensor.modality for sensor in rooms[room] if sensor.id in history.signals}
        if not fast and all(entity.evidence is Evidence.NEVER for entity in entities):
            # With nothing better, a rise in humidity or light has to stand for a person.
            entities = [entity.as_last_resort() for entity in entities]
        signals = {id: history.signals[id].names for id in [*fast, *wearables]}
        elsewhere = [entity for other, entity in telling if other != room and not fast]
        layouts[room] = Layout(entities, fast, signals, elsewhere)
    return layouts
