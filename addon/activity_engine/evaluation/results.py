"""What an evaluation found. It is in terms of what is learned, so it can be read at any λ and under any names."""

import hashlib
from collections.abc import Mapping

import msgspec

from sensor_bridge.packing import pack

from ..answers import Label
from ..episodes import Run
from ..recogniser import Reliability
from ..recording import Sensor

IN_USE = "in use"


class SensorSet(msgspec.Struct):
    name: str
    sensor: str | None
    """The one sensor that sets it apart from those in use, if that is all."""
    reliability: dict[str, Reliability]


class Trial(msgspec.Struct):
    """An answer, and what a model that never saw its visit showed then."""

    answer: Label
    shown: list[Run]
    marks_start: bool
    """Whether the activity can be taken to begin where the answer does."""


class RoomResult(msgspec.Struct):
    sets: list[SensorSet]
    trials: list[Trial]


class Evaluation(msgspec.Struct):
    time: float
    basis: bytes
    rooms: dict[str, RoomResult]


def basis_of(sensors: list[Sensor], labels: Mapping[str, list[Label]]) -> bytes:
    """Changes with the answers, and with the choice of sensors."""
    return hashlib.sha256(pack(([sensor.id for sensor in sensors], labels))).digest()
