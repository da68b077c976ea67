"""The .npz sensors of a recording's folder."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from sensor_bridge.arrays import read_frames, write_frames
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Modality
from sensor_bridge.messages import Reading
from sensor_bridge.tables import read_table

_COLUMNS = ["id", "modality", "room", "device_class"]


def read_recording(folder: Path) -> list[Reading]:
    """The sensors that have frames. There is at least one."""
    listed = read_table(folder / "sensors.csv", _COLUMNS[:3], _parse_sensor)
    readings = [
        Reading(sensor, room, read_frames(_file_of(sensor, folder), modality))
        for sensor, modality, room in list(listed)
        if modality is not Modality.STATE
    ]
    if readings := [reading for reading in readings if len(reading.frames)]:
        return readings
    raise InputError(f"{folder}: has no .npz sensor with frames")


def write_recording(folder: Path, readings: Sequence[Reading]) -> None:
    """Adds sensors to a recording, new or not. Nothing is overwritten."""
    index = folder / "sensors.csv"
    lines = index.read_text("utf-8", errors="surrogateescape").splitlines() if index.exists() else []
    header = lines[0].split(",") if lines else _COLUMNS
    if header[: len(_COLUMNS)] != _COLUMNS:
        raise InputError(f"{index}: can add only to a table whose header starts {','.join(_COLUMNS)}")
    for reading in readings:
        if (path := _file_of(reading.sensor, folder)).exists():
            raise InputError(f"{path}: already exists")
    folder.mkdir(parents=True, exist_ok=True)
    for reading in readings:
        write_frames(_file_of(reading.sensor, folder), reading.frames)
    with index.open("a", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, header, lineterminator="\n")
        if not lines:
            table.writeheader()
        elif not index.read_bytes().endswith(b"\n"):
            file.write("\n")
        table.writerows({"id": r.sensor, "modality": r.frames.modality, "room": r.room} for r in readings)


def _parse_sensor(sensor: str, modality: str, room: str) -> tuple[str, Modality, str]:
    if modality.lower() not in list(Modality):
        raise InputError(f"{modality!r} is not one of {', '.join(Modality)}")
    return sensor, Modality(modality.lower()), room


def _file_of(sensor: str, folder: Path) -> Path:
    if not re.fullmatch(r"[^/\\\0]+", sensor):
        raise InputError(f"{folder}: the sensor id {sensor!r} cannot name a file")
    return folder / f"{sensor}.npz"
