"""Files in the data folder that can be lost at no cost but time."""

import zlib
from pathlib import Path
from typing import TypeVar

from sensor_bridge.errors import InputError
from sensor_bridge.packing import pack, unpack

from . import __version__
from .folder import write_whole

T = TypeVar("T")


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
