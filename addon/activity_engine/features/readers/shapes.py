"""Where something is, and what shape it has."""

from functools import lru_cache
from itertools import product

import numpy as np

from .base import Values

_REGIONS = 4
_REGION_NAMES = [f"{row}_{column}" for row, column in product(range(_REGIONS), repeat=2)]


def powers(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A row for each point. Weighted sums of these are the moments that make an outline."""
    x, y = x.astype(float).ravel(), y.astype(float).ravel()
    return np.column_stack([np.ones(len(x)), x, y, x * x, y * y, x * y])


def outline(moments: np.ndarray) -> Values:
    """The centre and the axes of each frame's weighted points."""
    _, x, y, xx, yy, xy = moments.T / moments.T[0]
    xx, yy, xy = np.maximum(xx - x * x, 0), np.maximum(yy - y * y, 0), xy - x * y
    extent, lopsided = xx + yy, np.hypot(xx - yy, xy + xy)
    return {
        "x": x,
        "y": y,
        "width": np.sqrt(xx),
        "height": np.sqrt(yy),
        "long_axis": np.sqrt((extent + lopsided) / 2),
        "short_axis": np.sqrt(np.maximum(extent - lopsided, 0) / 2),
        "elongation": lopsided / (extent + 1e-4),
    }


def grid_outlines(*blobs: np.ndarray) -> list[Values]:
    """Of weights in grids of any one size, in shares of the field of view."""
    frames, rows, columns = blobs[0].shape
    shapes = outline(np.concatenate(blobs, dtype=float).reshape(-1, rows * columns) @ _grid_powers(rows, columns))
    firsts = range(0, len(blobs) * frames, frames)
    return [{name: value[first : first + frames] for name, value in shapes.items()} for first in firsts]


@lru_cache(16)
def _grid_powers(rows: int, columns: int) -> np.ndarray:
    y, x = np.indices((rows, columns)) + 0.5
    return powers(x / columns, y / rows)


def cell_mean(grids: np.ndarray) -> np.ndarray:
    return np.asarray(grids.sum(axis=(1, 2)) / grids[0].size)


def log_regions(grids: np.ndarray) -> Values:
    """The mean of each region of a coarse map, on a logarithmic scale, named by its row and column."""
    for axis in (1, 2):
        firsts = [region * grids.shape[axis] // _REGIONS for region in range(_REGIONS)]
        grids = np.add.reduceat(grids, firsts, axis=axis) * min(1, _REGIONS / grids.shape[axis])
    return dict(zip(_REGION_NAMES, np.log(grids + 0.01).reshape(len(grids), -1).T, strict=True))


def blur(grids: np.ndarray) -> np.ndarray:
    """Each cell averaged with its neighbours, which lifts a faint body out of pixel noise."""
    padded = grids
    for axis in (1, 2):
        padded = padded.take(np.arange(-1, grids.shape[axis] + 1), axis, mode="clip")
    rows = padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]
    return np.asarray((rows[:, :, :-2] + 2 * rows[:, :, 1:-1] + rows[:, :, 2:]) / 16)
