"""A worn motion sensor: how the wrist is held, and how it moves."""

from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from .base import Change, Reader, Values

_TREMOR = 0.05  # m/s² between frames: more than a watch on a table shows.


class ImuReader(Reader):
    motions: ClassVar = {
        "acceleration": ("ax", "ay", "az"),
        "force": ("force",),
        "rotation": ("gx", "gy", "gz"),
        **{axis: (axis,) for axis in ("ax", "ay", "az", "gx", "gy", "gz")},
    }
    rhythms = ("acceleration", "force", "rotation")

    def __init__(self) -> None:
        self._change = Change()

    def read(self, frames: Frames, x: np.ndarray) -> Values:
        axes = np.full((len(x), 9), np.nan, np.float32)
        axes[:, : x.shape[1]] = x
        force, turning, field = _length(axes.reshape(-1, 3, 3)).T
        return {
            **dict(zip(("ax", "ay", "az", "gx", "gy", "gz"), axes.T, strict=False)),
            "present": _length(self._change(axes[:, :3])) > _TREMOR,
            "force": force,
            "turning": np.log(turning + 0.01),
            "field": np.log1p(field),
            # These stay the same when the watch is worn the other way round.
            "x_tilt": np.abs(axes[:, 0]) / force,
            "y_tilt": np.abs(axes[:, 1]) / force,
        }


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt((vectors * vectors).sum(axis=-1)))
