"""2D lidar: what deviates from the room's static boundary."""

from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from ..background import Background
from .base import Change, Reader, Values
from .shapes import outline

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
        ring = deviates.take(np.arange(-1, x.shape[1] + 1), axis=1, mode="wrap")
        body = deviates & (ring[:, :-2] | ring[:, 2:])
        beams = body.sum(axis=1)
        reach = np.where(body, ranges, 0)
        angles = frames.angles.astype(np.float32)
        return {
            **outline(body.astype(np.float32), reach * np.cos(angles), reach * np.sin(angles)),
            "present": beams > 0,
            "breadth": np.log1p(reach.mean(axis=1) * 2 * np.pi),
            "objects": (body & ~ring[:, :-2]).sum(axis=1),
            "distance": reach.sum(axis=1) / beams,
            "clearance": np.fmin.reduce(np.where(body, nearer, np.nan), axis=1),
            "at_boundary": (body & (nearer < _TOUCHING)).sum(axis=1) / beams,
            "opened": np.sqrt((nearer < -threshold).mean(axis=1)),
            "change": np.log((self._change(ranges).clip(max=0.5) * body).sum(axis=1) / beams + 0.01),
        }
