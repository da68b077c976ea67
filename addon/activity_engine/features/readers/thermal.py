"""Thermal arrays: a warm body, hot and cold appliances, and how close they are."""

from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from ..arrays import filled
from ..background import Background
from .base import Change, Reader, Values
from .shapes import blur, cell_mean, grid_outlines

_HOT = 42.0  # °C: hotter than skin.
_COLD = -4.0  # °C from the room's temperature.
_COOLED = 0.3
_CELLS = (1, 2)


class ThermalReader(Reader):
    motions: ClassVar = {"body": ("x", "y"), "warmth": ("warmth",)}

    def __init__(self) -> None:
        self.background: Background = Background(faintest=0.3, stillness=3 * 3600)
        self._change = Change()
        self._cooling = np.empty(0)

    def read(self, frames: Frames, x: np.ndarray) -> Values:
        # Measuring from the room's own temperature takes the seasons out.
        ordered = np.sort(x.reshape(len(x), -1), axis=1)
        room = ordered[np.arange(len(x)), (~np.isnan(ordered)).sum(axis=1) // 2]
        relative = x - room[:, None, None]
        complete = filled(relative)
        smooth = np.where(np.isnan(x), np.nan, blur(complete))
        hot, cold = x > _HOT, relative < _COLD
        near_hot = self._near_hot_or_cooling(hot, relative < _COOLED)
        excess, threshold = self.background.subtract(frames.t, smooth, protected=near_hot)
        # A background that took in an open fridge would make a person of its closed door.
        warm = np.where(near_hot | ~(smooth > 0), 0, np.fmax(np.minimum(excess, smooth + threshold / 2), 0))
        peak = warm.max(axis=_CELLS, keepdims=True)
        body = np.maximum(warm - np.maximum(threshold, peak / 3), 0)
        values, hot_spot, cold_spot = grid_outlines(body, hot, cold)
        change, edges = self._change(smooth), (warm[:, 1:] - warm[:, :-1], warm[..., 1:] - warm[..., :-1])
        values |= {
            "present": (peak > 1.5 * threshold).ravel(),
            "peak": np.log(peak.ravel() + 0.1),
            "warmth": np.log(cell_mean(body) + 1e-3),
            "area": np.sqrt(cell_mean(warm > threshold)),
            "core_area": np.sqrt(cell_mean(warm > np.maximum(threshold, peak / 2))),
            "contrast": np.log(np.sqrt(cell_mean((complete - cell_mean(complete)[:, None, None]) ** 2)) + 0.01),
            "gradient": np.log(sum(np.abs(edge).sum(axis=_CELLS) for edge in edges) / x[0].size + 0.01),
            "change": np.log(cell_mean(change) + 0.01),
            "body_change": np.log((change * body).sum(axis=_CELLS) / body.sum(axis=_CELLS) + 0.01),
            "hottest": np.log1p(np.fmax.reduce(relative, axis=_CELLS)),
            "coldest": np.log1p(-np.fmin.reduce(relative, axis=_CELLS)),
        }
        for name, cells, spot in (("hot", hot, hot_spot), ("cold", cold, cold_spot)):
            values[f"{name}_area"] = np.sqrt(cell_mean(cells))
            values[f"{name}_distance"] = np.hypot(spot["x"] - values["x"], spot["y"] - values["y"])
        return values

    def _near_hot_or_cooling(self, hot: np.ndarray, cooled: np.ndarray) -> np.ndarray:
        """A hob passes through the temperature of skin as it cools, and is no person then either."""
        before = self._cooling if self._cooling.shape == hot.shape[1:] else 0
        if not np.count_nonzero(hot | (before > 0)):
            return hot
        frame = np.arange(2, len(hot) + 2)[:, None, None]
        last_hot, last_cooled = (np.maximum.accumulate(frame * cells) for cells in (hot, cooled))
        cooling = (np.maximum(last_hot, before) > last_cooled).astype(np.float32)
        self._cooling = cooling[-1]
        return np.asarray(blur(cooling) > 0)
