"""Files in the data folder that can be lost at no cost but time."""

import hashlib
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from sensor_bridge.errors import InputError
from sensor_bridge.packing import pack, unpack

from . import __version__
from .folder import write_whole

T = TypeVar("T")

_NAME_LENGTH = 16


def load(folder: Path, name: str, kind: type[T]) -> T | None:
    """None if the file is missing, damaged or from another version."""
    try:
        version, packed = unpack(zlib.decompress((folder / "cache" / name).read_bytes()), tuple[str, bytes])
        return unpack(packed, kind) if version == __version__ else None
    except (OSError, zlib.error, InputError):
        return None


def clear(folder: Path) -> None:
    for path in folder.glob("cache/*"):
        path.unlink(missing_ok=True)


def save(folder: Path, name: str, value: object) -> None:
    write_whole(folder / "cache" / name, zlib.compress(pack((__version__, pack(value))), 1))


def load_each(folder: Path, group: str, kind: type[T]) -> dict[str, T]:
    paths = sorted(folder.glob(f"cache/{group}-{'?' * _NAME_LENGTH}"))
    return dict(filter(None, (load(folder, path.name, tuple[str, kind]) for path in paths)))  # type: ignore[valid-type]


def save_each(folder: Path, group: str, before: Mapping[str, T], after: Mapping[str, T]) -> None:
    """Each value has a file of its own, so that only those that have been replaced are written."""
    for key in before.keys() | after.keys():
        name = f"{group}-{hashlib.sha256(key.encode()).hexdigest()[:_NAME_LENGTH]}"
        if key not in after:
            (folder / "cache" / name).unlink(missing_ok=True)
        elif after[key] is not before.get(key):
            save(folder, name, (key, after[key]))
