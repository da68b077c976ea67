"""Range-Doppler maps: how far away things move, and how fast. Zero speed is the middle bin."""

from functools import lru_cache
from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from ..background import Background
from .base import Reader, Values, entropy
from .shapes import outline, powers

_MOST_RANGE_BINS = 32


class DopplerReader(Reader):
    motions: ClassVar = {"distance": ("distance",), "speed": ("speed",), "energy": ("energy",)}
    rhythms = ("speed", "energy")

    def __init__(self) -> None:
        self.background: Background = Background(faintest=0.1, stillness=20 * 60)

    def read(self, frames: Frames, x: np.ndarray) -> Values:
        if (group := -(-x.shape[1] // _MOST_RANGE_BINS)) > 1:
            x = np.fmax.reduceat(x, np.arange(0, x.shape[1], group), axis=1)
        excess, threshold = self.background.subtract(frames.t, x)
        # The map's unit differs by device, so echoes are measured in thresholds.
        echo, still = np.fmax(excess / threshold - 1.5, 0), x.shape[2] // 2
        still_energy = echo[:, :, still].sum(axis=1)
        echo[:, :, still] = 0
        moments = echo.reshape(len(x), -1) @ _powers(*x.shape[1:])
        energy, shape, spectrum = moments[:, 0], outline(moments), echo.sum(axis=1)
        effort, fast, receding = (spectrum @ _kinds_of_speed(x.shape[2])).T / energy
        return {
            "present": energy > 1,
            "energy": np.log1p(energy),
            "still_energy": np.log1p(still_energy),
            "distance": shape["x"],
            "distance_spread": shape["width"],
            "speed": shape["y"],
            "speed_spread": shape["height"],
            "effort": effort,
            "fast_share": fast,
            "receding_share": receding,
            "speed_entropy": entropy(spectrum),
        }


def _speeds(bins: int) -> np.ndarray:
    """Like distances, in shares of the most that the map shows."""
    return (np.arange(bins) - bins // 2) / (bins / 2)


@lru_cache(16)
def _powers(ranges: int, speeds: int) -> np.ndarray:
    return powers(*np.meshgrid(np.arange(ranges) / ranges, _speeds(speeds), indexing="ij"))


@lru_cache(16)
def _kinds_of_speed(bins: int) -> np.ndarray:
    speed = _speeds(bins)
    return np.column_stack([np.abs(speed), np.abs(speed) > 0.3, speed > 0])
