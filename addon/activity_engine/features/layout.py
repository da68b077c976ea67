"""Which sensors describe a room, and how. A model is tied to the layout that it was taught with."""

import msgspec

from sensor_bridge.frames import Modality

from ..recording import by_room
from .history import History
from .profiles import Profile
from .profiling import profile_room
from .signals import TICK

SLOW_TICK = 5.0


class Layout(msgspec.Struct, frozen=True):
    entities: list[Profile]
    modalities: dict[str, Modality]
    """The room's own fast sensors."""
    signals: dict[str, list[str]]
    """The signal names of those, and of wearables that go from room to room."""
    elsewhere: dict[str, list[Profile]]
    """The entities that show someone in each other room."""
    time_zone: str

    @property
    def sensors(self) -> list[str]:
        return [*self.signals, *(entity.id for entity in self.entities)]

    @property
    def is_fast(self) -> bool:
        return bool(self.modalities)

    @property
    def step(self) -> float:
        return TICK if self.is_fast else SLOW_TICK


def survey(history: History, time_zone: str = "UTC") -> dict[str, Layout]:
    """Each room's layout, from what its sensors have reported so far."""
    rooms = by_room(history.sensors)
    fast = {room: {s.id: s.modality for s in sensors if s.id in history.signals} for room, sensors in rooms.items()}
    profiles = {
        room: profile_room(
            [s for s in sensors if s.modality is Modality.STATE], history, has_fast_sensors=bool(fast[room])
        )
        for room, sensors in rooms.items()
    }
    wearables = sorted(sensor.id for sensor in history.sensors if sensor.roams and sensor.id in history.signals)
    telling = {room: [one for one in entities if one.is_telling] for room, entities in profiles.items()}
    layouts = {}
    for room, entities in profiles.items():
        signals = {id: history.signals[id].names for id in [*fast[room], *wearables]}
        elsewhere = {other: ones for other, ones in telling.items() if ones and other != room}
        layouts[room] = Layout(entities, fast[room], signals, {} if fast[room] else elsewhere, time_zone)
    return layouts
