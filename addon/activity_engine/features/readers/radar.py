"""Radar points, from a dense cloud down to a tracker's single target."""

from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from ..arrays import filled
from .base import Reader, Values, entropy

_STILL, _FAST = 0.05, 0.5  # m/s
_SPEED_EDGES = [-1.0, -_FAST, -_STILL, _STILL, _FAST, 1.0]
_CLUTTER_WEIGHT = 0.2


class RadarReader(Reader):
    motions: ClassVar = {"body": ("x", "y"), "height": ("z",), "speed": ("speed",), "effort": ("effort",)}
    rhythms = ("height", "speed", "effort")

    def read(self, frames: Frames, x: np.ndarray) -> Values:
        assert frames.n is not None
        frame = np.repeat(np.arange(len(frames)), frames.n)
        lateral, forward, up, speed, strength = x.T
        # Walls reflect too, but do not move. A tracker, known by its lack of strengths, reports only people.
        alive = ((np.abs(speed) > _STILL) | np.isnan(strength)) & ~np.isnan(forward)
        weights = np.where(alive, 1, _CLUTTER_WEIGHT)

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(frame, values, len(frames)).astype(float)

        def mean(values: np.ndarray, among: np.ndarray | bool = True) -> np.ndarray:
            counted = weights * (~np.isnan(values) & among)
            return np.asarray(total(filled(values) * counted) / total(counted))

        values = {
            "present": total(alive).clip(max=4),
            "points": np.log1p(frames.n),
            "moving": np.log1p(total(alive)),
        }
        for name, axis in {"x": lateral, "y": forward, "z": up, "speed": speed, "strength": strength}.items():
            values[name] = mean(axis)
            values[f"{name}_spread"] = np.sqrt(mean((axis - values[name][frame]) ** 2))
        above = up > values["z"][frame]
        bins = np.digitize(speed, _SPEED_EDGES)
        return values | {
            "distance": mean(np.hypot(lateral, forward)),
            "effort": mean(np.abs(speed)),
            "upper_effort": mean(np.abs(speed), above),
            "lower_effort": mean(np.abs(speed), ~above),
            "fast_share": mean(np.heaviside(np.abs(speed) - _FAST, 0)),
            "receding_share": mean(np.heaviside(speed, 0.5)),
            "speed_entropy": entropy(np.column_stack([total(bins == b) for b in range(len(_SPEED_EDGES) + 1)])),
        }
