"""Depth grids: what stands in front of the room's boundary."""

from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from ..background import Background
from .base import Change, Reader, Values
from .shapes import cell_mean, grid_outlines, log_regions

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
        cells, surface = body.sum(axis=_CELLS), np.where(body, depth, np.nan)
        distance = np.fmax(surface, 0).sum(axis=_CELLS) / cells
        # Movement needs no background, so it also shows someone who was there from the first frame.
        change = np.minimum(self._change(depth), 1)
        ahead = _ahead_of_trunk(surface, cells)
        shape, reach, moving = grid_outlines(body, ahead**2, change**2)
        return {
            **shape,
            "reach": ahead.max(axis=_CELLS),
            **{f"reach_{axis}": reach[axis] - shape[axis] for axis in ("x", "y")},
            **{f"reach_{extent}": reach[extent] for extent in ("width", "height")},
            **{f"moving_{name}": value for name, value in moving.items()},
            **{f"motion_{name}": value for name, value in log_regions(change).items()},
            "present": cells >= max(2, x[0].size // 100),
            "area": np.sqrt(cells / x[0].size),
            "distance": distance,
            "nearest": np.fmin.reduce(depth, axis=_CELLS),
            "relief": np.sqrt(np.fmax((surface - distance[:, None, None]) ** 2, 0).sum(axis=_CELLS) / cells),
            "change": np.log(cell_mean(change) + 1e-3),
        }


def _ahead_of_trunk(surface: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """What stands out from the body towards the sensor, such as arms at work."""
    # The median, as cells at a body's edge are mixed with what lies behind.
    trunk = np.sort(surface.reshape(len(surface), -1))[np.arange(len(surface)), cells // 2]
    return np.asarray(np.fmax(trunk[:, None, None] - surface, 0))
