"""Sensors, and the rooms that they belong to."""

from collections.abc import Iterable

import msgspec

from sensor_bridge.frames import Modality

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
    ordered = sorted(sensors, key=lambda sensor: sensor.id)
    rooms: dict[str, list[Sensor]] = {}
    for sensor in [sensor for sensor in ordered if not sensor.roams] or ordered:
        rooms.setdefault(sensor.room or WHOLE_HOME, []).append(sensor)
    return rooms
