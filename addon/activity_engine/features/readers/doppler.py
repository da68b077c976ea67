"""Range-Doppler maps: how far away things move, and how fast. Zero speed is the middle bin."""

from functools import lru_cache
from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from ..background import Background
from .base import Reader, Values, entropy
from .shapes import outline

_MOST_RANGE_BINS = 32
_CELLS = (1, 2)


class DopplerReader(Reader):
    motions: ClassVar = {"distance": ("distance",), "speed": ("speed",), "energy": ("energy",)}
    rhythms = ("speed", "energy")

    def __init__(self) -> None:
        self.background: Background = Background(faintest=0.1, stillness=20 * 60)

    def read(self, frames: Frames, x: np.ndarray) -> Values:
        pooled = np.fmax.reduceat(x, np.arange(0, x.shape[1], -(-x.shape[1] // _MOST_RANGE_BINS)), axis=1)
        excess, threshold = self.background.subtract(frames.t, pooled)
        distance, speed = _bins(*pooled.shape[1:])
        # The map's unit differs by device, so echoes are measured in thresholds.
        echo = np.fmax(excess / threshold - 1.5, 0)
        moving = echo * (speed != 0)
        energy = moving.sum(axis=_CELLS)
        shape = outline(moving.reshape(len(x), -1), distance.ravel(), speed.ravel())
        return {
            "present": energy > 1,
            "energy": np.log1p(energy),
            "still_energy": np.log1p(echo[:, :, x.shape[2] // 2].sum(axis=1)),
            "distance": shape["x"],
            "distance_spread": shape["width"],
            "speed": shape["y"],
            "speed_spread": shape["height"],
            "effort": (moving * np.abs(speed)).sum(axis=_CELLS) / energy,
            "fast_share": (moving * (np.abs(speed) > 0.3)).sum(axis=_CELLS) / energy,
            "receding_share": (moving * (speed > 0)).sum(axis=_CELLS) / energy,
            "speed_entropy": entropy(moving.sum(axis=1)),
        }


@lru_cache(16)
def _bins(ranges: int, speeds: int) -> tuple[np.ndarray, ...]:
    """Each cell's distance and speed, in shares of the most that the map shows."""
    return np.meshgrid(np.arange(ranges) / ranges, (np.arange(speeds) - speeds // 2) / (speeds / 2), indexing="ij")
