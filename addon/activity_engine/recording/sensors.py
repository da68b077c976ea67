"""Sensors, and the rooms that they belong to."""

from collections.abc import Iterable

import msgspec

from sensor_bridge.frames import Modality

from .text import name_key
from .units import base_unit

WHOLE_HOME = "home"


class Sensor(msgspec.Struct, frozen=True):
    """A Home Assistant entity, or a source of frames. An empty room means unknown."""

    id: str
    modality: Modality = Modality.STATE
    room: str = ""
    device_class: str = ""
    unit: str = ""
    role: str = ""
    name: str = ""
    key: str = ""
    """What Home Assistant knows the entity by, whatever its id becomes."""
    area: str = ""
    """The area that Home Assistant last had it in, which need not be its room."""

    @property
    def domain(self) -> str:
        return self.id.rpartition(".")[0]

    @property
    def words(self) -> list[str]:
        return self.id.rpartition(".")[2].lower().split("_")

    @property
    def own_words(self) -> list[str]:
        """Those of its id, without its room's at the start."""
        room = name_key(self.room).split()
        return self.words[len(room) :] or self.words if self.words[: len(room)] == room else self.words

    @property
    def base_unit(self) -> str:
        """The unit of the numbers in its log. `unit` is the one that it reports in."""
        return base_unit(self.unit)

    @property
    def is_robot(self) -> bool:
        return self.domain == "vacuum"

    @property
    def title(self) -> str:
        """What to call it in a sentence: its name, or else the words of its id."""
        return self.name or self.id.rpartition(".")[2].replace("_", " ").capitalize()

    @property
    def roams(self) -> bool:
        """A wearable with no room goes wherever its wearer does."""
        return self.modality is Modality.IMU and not self.room


def by_room(sensors: Iterable[Sensor]) -> dict[str, list[Sensor]]:
    """Each room's own sensors. Those whose room is unknown share one; wearables join it only if alone."""
    ordered = sorted((sensor for sensor in sensors if not sensor.is_robot), key=lambda sensor: sensor.id)
    rooms: dict[str, list[Sensor]] = {}
    for sensor in [sensor for sensor in ordered if not sensor.roams] or ordered:
        rooms.setdefault(sensor.room or WHOLE_HOME, []).append(sensor)
    return rooms
