"""Sensor Logger's saved data: a zip or folder of CSV files, one of those files, or a log of pushes."""

import re
import zipfile
from pathlib import Path
from typing import cast

import numpy as np

from sensor_bridge.arrays import LARGEST_UNPACKED, ZIP_DAMAGE
from sensor_bridge.drivers.sensor_logger.motion import COLUMNS, STANDARDISED, WRIST, Series
from sensor_bridge.drivers.sensor_logger.pushes import decode_push, series_of
from sensor_bridge.errors import InputError
from sensor_bridge.tables import read_table


def read_export(path: Path) -> tuple[dict[str, Series], str]:
    """Each motion sensor's readings, and whose signs they have if the export says so."""
    if path.is_dir():
        return _read_files(list(path.iterdir()))
    match path.suffix.lower():
        case ".zip":
            return _read_zip(path)
        case ".json" | ".jsonl":
            return _read_pushes(path), "auto"
    with path.open("rb") as file:
        name = WRIST if b"rotation" in file.read(4096).lower() else _sensor_in(path)
    return {name: _read_series(path, name)}, "auto"


def _read_zip(path: Path) -> tuple[dict[str, Series], str]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
                raise InputError(f"{path}: unpacks to more than the limit of {LARGEST_UNPACKED / 1e9:g} GB")
            return _read_files([cast(Path, zipfile.Path(archive, name)) for name in archive.namelist()])
    except InputError:
        raise
    except (*ZIP_DAMAGE, OSError) as error:
        raise InputError(f"{path}: not a readable zip file ({error})") from error


def _read_files(paths: list[Path]) -> tuple[dict[str, Series], str]:
    tables = {path.stem.lower(): path for path in paths if path.suffix.lower() == ".csv" and _has_content(path)}
    series = {name: _read_series(path, name) for name, path in tables.items() if name in COLUMNS}
    if "metadata" not in tables:
        return series, "auto"
    return series, next(read_table(tables["metadata"], ["platform"], _signs, ["standardisation"]), "auto")


def _signs(platform: str, standardisation: str) -> str:
    if platform.lower() != "ios":
        return "android"
    # Some versions leave a watch unconverted, which its unit gives away.
    return STANDARDISED if standardisation.lower() == "true" else "ios"


def _read_pushes(path: Path) -> dict[str, Series]:
    data = path.read_bytes()
    try:
        bodies = data.splitlines() if path.suffix.lower() == ".jsonl" else [data]
        return series_of(decode_push(body) for body in bodies if body.strip())
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _read_series(path: Path, name: str) -> Series:
    columns = ["time", *COLUMNS.get(name, "xyz")]
    return Series.of(np.fromiter(read_table(path, columns, _parse_row), (float, len(columns))))


def _parse_row(time: str, *values: str) -> tuple[float, ...]:
    if not re.fullmatch(r"\d{19}", time):
        raise ValueError(f"the time {time!r} is not whole nanoseconds; spreadsheets spoil them, so use the original")
    return float(time), *(float(value or "nan") for value in values)


def _sensor_in(path: Path) -> str:
    return next((name for name in COLUMNS if path.stem.lower().endswith(name)), "")


def _has_content(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(file.read(1))
