"""What sensors produce: frames of a modality, in the layout of a recording's arrays."""

from collections.abc import Sequence
from copy import copy
from enum import StrEnum
from functools import cached_property, lru_cache
from math import prod
from typing import Self

import msgspec
import numpy as np

from sensor_bridge.errors import InputError

LARGEST_FRAME = 65_536
LATEST_TIME = 4_102_444_800  # The year 2100: anything later is milliseconds mistaken for seconds.


class Modality(StrEnum):
    STATE = "state"
    RADAR = "radar"
    DOPPLER = "doppler"
    LIDAR = "lidar"
    THERMAL = "thermal"
    DEPTH = "depth"
    IMU = "imu"
    POSE = "pose"
    SOUND = "sound"


# The axes of x: a name allows any length, a tuple only those listed.
_AXES: dict[Modality, list[str | tuple[int, ...]]] = {
    Modality.RADAR: ["points", (5,)],
    Modality.DOPPLER: ["T", "range bins", "speed bins"],
    Modality.LIDAR: ["T", "beams"],
    Modality.THERMAL: ["T", "H", "W"],
    Modality.DEPTH: ["T", "H", "W"],
    Modality.IMU: ["T", (3, 6, 9)],
    Modality.POSE: ["T", (17,), (3,)],
    Modality.SOUND: ["T", (521,)],
}


class Frames(msgspec.Struct, eq=False, dict=True):
    """Frames of one sensor at Unix times `t`, with NaN in `x` where a value is missing.

    A radar's `x` holds the points of all frames, and `n` counts each frame's. A lidar has `angles`.
    """

    modality: Modality
    t: np.ndarray
    x: np.ndarray
    n: np.ndarray | None = None
    angles: np.ndarray | None = None

    def __post_init__(self) -> None:
        self._check_values()
        self._check_times()
        if self.modality is Modality.RADAR:
            self._check_counts()
        elif len(self.x) != len(self.t):
            raise InputError(f"x has {len(self.x)} frames but t has {len(self.t)}")
        if self.modality is Modality.LIDAR:
            self._check_angles()

    def __len__(self) -> int:
        return len(self.t)

    def __getitem__(self, which: slice | np.ndarray) -> Self:
        """Some of the frames, by slice, mask or index."""
        if self.n is None:
            return msgspec.structs.replace(self, t=self.t[which], x=self.x[which])
        n = self.n[which]
        rows = np.repeat(self._ends[which] - np.cumsum(n), n) + np.arange(n.sum())
        return msgspec.structs.replace(self, t=self.t[which], x=self.x[rows], n=n)

    def retimed(self, t: np.ndarray) -> Self:
        """The same frames at other times, one for each, without the cost of checking them again."""
        frames = copy(self)
        frames.t = t
        return frames

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Consecutive batches of the same shape as one."""
        counts = [part.n for part in parts if part.n is not None]
        frames = parts[0].retimed(np.concatenate([part.t for part in parts]))
        frames.x = np.concatenate([part.x for part in parts])
        frames.n = np.concatenate(counts) if counts else None
        return frames

    @cached_property
    def _ends(self) -> np.ndarray:
        assert self.n is not None
        return np.cumsum(self.n)

    def _check_values(self) -> None:
        _check_shape(self.modality, self.x.shape)
        if self.x.dtype.kind not in "fiu":
            raise InputError(f"x must hold numbers, not {self.x.dtype}")

    def _check_times(self) -> None:
        if self.t.ndim != 1 or self.t.dtype.kind not in "fiu":
            raise InputError(f"t must be a list of numbers, not {self.t.dtype} of shape {list(self.t.shape)}")
        # Live frames come a few at a time, where NumPy's reductions would cost more than decoding them.
        extremes = self.t.tolist() if len(self.t) < 32 else [float(self.t.min()), float(self.t.max())]
        if not all(0 <= time < LATEST_TIME for time in extremes):
            raise InputError("t must be Unix times in seconds, none missing")
        if self.t.dtype.char in "ef" and len(self.t) and np.spacing(self.t.max()) > 0.01:
            raise InputError(f"t is {self.t.dtype}, too coarse for these times; save it as float64")
        self.t = self.t.astype(np.float64, copy=False)

    def _check_counts(self) -> None:
        if self.n is None or self.n.shape != self.t.shape or self.n.dtype.kind not in "fiu":
            raise InputError("radar needs n, with a count of points for each time in t")
        if not (self.n >= 0).all() or self.n.astype(np.int64).sum() != len(self.x):
            raise InputError(f"n must count the {len(self.x)} points in x, but adds up to {self.n.sum()}")
        self.n = self.n.astype(np.int64, copy=False)

    def _check_angles(self) -> None:
        angles = self.angles
        if angles is None or angles.shape != self.x.shape[1:] or angles.dtype.kind not in "fiu":
            raise InputError(f"lidar needs angles, one for each of its {self.x.shape[1]} beams")


@lru_cache  # Live, the same few shapes come many times a second.
def _check_shape(modality: Modality, shape: tuple[int, ...]) -> None:
    if (axes := _AXES.get(modality)) is None:
        raise InputError("states do not come as frames")
    fits = len(shape) == len(axes) and all(
        isinstance(axis, str) or size in axis for axis, size in zip(axes, shape, strict=True)
    )
    if not fits or 0 in shape[1:]:
        wanted = ", ".join(axis if isinstance(axis, str) else " or ".join(map(str, axis)) for axis in axes)
        raise InputError(f"x has shape {list(shape)}, but {modality} needs [{wanted}]")
    if (size := prod(shape[1:])) > LARGEST_FRAME:
        raise InputError(f"a frame has {size:,} values; the limit is {LARGEST_FRAME:,}")
