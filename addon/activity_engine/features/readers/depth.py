"""Depth grids: what stands in front of the room's boundary."""

from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from ..background import Background
from .base import Change, Reader, Values
from .shapes import grid_outline, regions

_FARTHEST = 10.0
_CELLS = (1, 2)


class DepthReader(Reader):
    motions: ClassVar = {
        "body": ("x", "y"),
        **{name: (name,) for name in ("distance", "width", "reach", "reach_x", "reach_y")},
    }

    def __init__(self) -> None:
        self.background: Background = Background(faintest=0.15, stillness=20 * 60, void=-_FARTHEST)
        self._change = Change()

    def read(self, frames: Frames, x: np.ndarray) -> Values:
        depth = np.where(x > 0, x, np.nan)
        nearer, threshold = self.background.subtract(frames.t, -depth)
        body = nearer > threshold
        cells = body.sum(axis=_CELLS)
        distance = np.where(body, depth, 0).sum(axis=_CELLS) / cells
        # Movement needs no background, so it also shows someone who was there from the first frame.
        change = self._change(depth).clip(max=1)
        shape = grid_outline(body.astype(np.float32))
        return {
            **shape,
            **_reach(np.where(body, depth, np.nan), cells, shape),
            **{f"moving_{name}": value for name, value in grid_outline(change**2).items()},
            **{f"motion_{name}": np.log(value + 0.01) for name, value in regions(change).items()},
            "present": cells >= max(2, x[0].size // 100),
            "area": np.sqrt(cells / x[0].size),
            "distance": distance,
            "nearest": np.fmin.reduce(depth, axis=_CELLS),
            "relief": np.sqrt(np.where(body, (depth - distance[:, None, None]) ** 2, 0).sum(axis=_CELLS) / cells),
            "change": np.log(change.mean(axis=_CELLS) + 1e-3),
        }


def _reach(depth: np.ndarray, cells: np.ndarray, shape: Values) -> Values:
    """What stands out from the trunk towards the sensor, such as arms at work, and where it is on the body."""
    # The median, as cells at a body's edge are mixed with what lies behind.
    trunk = np.sort(depth.reshape(len(depth), -1))[np.arange(len(depth)), cells // 2]
    ahead = np.fmax(trunk[:, None, None] - depth, 0)
    part = grid_outline(ahead**2)
    return {
        "reach": ahead.max(axis=_CELLS),
        **{f"reach_{axis}": part[axis] - shape[axis] for axis in ("x", "y")},
        **{f"reach_{extent}": part[extent] for extent in ("width", "height")},
    }
