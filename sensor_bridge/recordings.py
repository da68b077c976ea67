"""A recording's folder: its list of sensors, and the .npz files of those that have frames."""

import csv
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from sensor_bridge.arrays import read_frames, write_frames
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Modality
from sensor_bridge.messages import Reading
from sensor_bridge.tables import read_table

T = TypeVar("T")

INDEX = "sensors.csv"
_COLUMNS = ["id", "modality", "room"]


def read_sensors(folder: Path, describe: Callable[..., T], optional: Sequence[str] = ()) -> list[T]:
    """Call `describe` with each sensor's id, modality, room and optional cells. A repeated row counts once."""

    def parse(sensor: str, modality: str, *cells: str) -> T:
        if modality.lower() not in list(Modality):
            raise InputError(f"unknown modality {modality!r}; use one of {', '.join(Modality)}")
        return describe(_checked(sensor), Modality(modality.lower()), *cells)

    if sensors := list(dict.fromkeys(read_table(folder / INDEX, _COLUMNS, parse, optional))):
        return sensors
    raise InputError(f"{folder / INDEX}: lists no sensors")


def frames_file(folder: Path, sensor: str) -> Path:
    return folder / f"{_checked(sensor)}.npz"


def read_recording(folder: Path) -> list[Reading]:
    """The sensors that have frames. There is at least one."""
    readings = [
        Reading(sensor, room, read_frames(frames_file(folder, sensor), modality))
        for sensor, modality, room in read_sensors(folder, lambda *cells: cells)
        if modality is not Modality.STATE
    ]
    if readings := [reading for reading in readings if len(reading.frames)]:
        return readings
    raise InputError(f"{folder}: has no .npz sensor with frames")


def write_recording(folder: Path, readings: Sequence[Reading]) -> None:
    """Adds sensors to a recording, new or not. Nothing is overwritten."""
    index = folder / INDEX
    lines = index.read_text("utf-8-sig", errors="surrogateescape").splitlines() if index.exists() else []
    header = lines[0].split(",") if lines else _COLUMNS
    if header[: len(_COLUMNS)] != _COLUMNS:
        raise InputError(f"{index}: can add only to a table whose header starts {','.join(_COLUMNS)}")
    for reading in readings:
        if (path := frames_file(folder, reading.sensor)).exists():
            raise InputError(f"{path}: already exists")
    folder.mkdir(parents=True, exist_ok=True)
    for reading in readings:
        write_frames(frames_file(folder, reading.sensor), reading.frames)
    with index.open("a", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, header, lineterminator="\n")
        if not lines:
            table.writeheader()
        elif not index.read_bytes().endswith(b"\n"):
            file.write("\n")
        table.writerows({"id": r.sensor, "modality": r.frames.modality, "room": r.room} for r in readings)


def _checked(sensor: str) -> str:
    if not re.fullmatch(r"[^/\\\0]+", sensor):
        raise InputError(f"{sensor!r} cannot be a sensor's id, which must be usable as a file name")
    return sensor
