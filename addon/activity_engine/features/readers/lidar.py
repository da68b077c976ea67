"""2D lidar: what deviates from the room's static boundary."""

from functools import lru_cache
from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from ..background import Background
from .base import Change, Reader, Values
from .shapes import outline, powers

_REACH = 12.0
_TOUCHING = 0.5  # Metres from a wall or a counter.


class LidarReader(Reader):
    motions: ClassVar = {"body": ("x", "y"), "size": ("long_axis",)}
    rhythms = ("body",)

    def __init__(self) -> None:
        self.background: Background = Background(faintest=0.12, stillness=20 * 60, void=-_REACH)
        self._change = Change()

    def read(self, frames: Frames, x: np.ndarray) -> Values:
        assert frames.angles is not None
        ranges = np.where(x > 0, x, np.nan)
        nearer, threshold = self.background.subtract(frames.t, -ranges)
        deviates = nearer > threshold
        # A lone beam is the flicker at an object's edge.
        ring = np.concatenate([deviates[:, -1:], deviates, deviates[:, :1]], axis=1)
        body = deviates & (ring[:, :-2] | ring[:, 2:])
        reach, directions = np.where(body, ranges, 0).astype(float), _directions(frames.angles.astype(float).tobytes())
        beams, total = body.sum(axis=1), reach.sum(axis=1)
        moments = np.concatenate([beams[:, None], reach @ directions[:, 1:3], reach**2 @ directions[:, 3:]], axis=1)
        return {
            **outline(moments),
            "present": beams > 0,
            "breadth": np.log1p(total * (2 * np.pi / x.shape[1])),
            "objects": (body & ~ring[:, :-2]).sum(axis=1),
            "distance": total / beams,
            "clearance": np.fmin.reduce(np.where(body, nearer, np.nan), axis=1),
            "at_boundary": (body & (nearer < _TOUCHING)).sum(axis=1) / beams,
            "opened": np.sqrt((nearer < -threshold).sum(axis=1) / x.shape[1]),
            "change": np.log((np.minimum(self._change(ranges), 0.5) * body).sum(axis=1) / beams + 0.01),
        }


@lru_cache(16)
def _directions(angles: bytes) -> np.ndarray:
    return powers(np.cos(np.frombuffer(angles)), np.sin(np.frombuffer(angles)))
