"""One sensor's frames as a recording's .npz file."""

import tokenize
import zipfile
import zlib
from pathlib import Path

import numpy as np

from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames, Modality

LARGEST_UNPACKED = 2_000_000_000
ZIP_DAMAGE = (ValueError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)

_EXTRA_ARRAY = {Modality.RADAR: ["n"], Modality.LIDAR: ["angles"]}
_DAMAGE = (*ZIP_DAMAGE, MemoryError, OverflowError, SyntaxError, tokenize.TokenError)


def read_frames(path: Path, modality: Modality) -> Frames:
    """The frames in a file, sorted by time."""
    try:
        frames = Frames(modality, **_read_arrays(path, ["t", "x", *_EXTRA_ARRAY.get(modality, [])]))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except _DAMAGE as error:
        raise InputError(f"{path}: not a readable .npz file ({' '.join(str(error).split())})") from error
    return frames if (np.diff(frames.t) >= 0).all() else frames[np.argsort(frames.t, kind="stable")]


def write_frames(path: Path, frames: Frames) -> None:
    extra = {name: getattr(frames, name) for name in _EXTRA_ARRAY.get(frames.modality, [])}
    np.savez(path, t=frames.t, x=frames.x, **extra)


def _read_arrays(path: Path, names: list[str]) -> dict[str, np.ndarray]:
    if path.stat().st_size == 0:
        raise InputError("the file is empty")
    with zipfile.ZipFile(path) as archive:
        if missing := [name for name in names if f"{name}.npy" not in archive.namelist()]:
            raise InputError(f"has no array named {' or '.join(missing)}")
        # A member never unpacks to more than its declared size.
        size = sum(archive.getinfo(f"{name}.npy").file_size for name in names)
        if size > LARGEST_UNPACKED:
            raise InputError(
                f"unpacks to {size / 1e9:.1f} GB, over the limit of {LARGEST_UNPACKED / 1e9:g} GB; "
                "split it into several recordings"
            )
        return {name: np.lib.format.read_array(archive.open(f"{name}.npy")) for name in names}
