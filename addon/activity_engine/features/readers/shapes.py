"""Where something is, and what shape it has."""

from functools import lru_cache
from itertools import product

import numpy as np

from .base import Values


def centre(weights: np.ndarray, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """That of each frame's weighted points."""
    total = weights.sum(axis=1)
    return (weights * x).sum(axis=1) / total, (weights * y).sum(axis=1) / total


def outline(weights: np.ndarray, x: np.ndarray, y: np.ndarray) -> Values:
    """The centre and the axes of each frame's weighted points."""
    total = weights.sum(axis=1)
    centre_x, centre_y = centre(weights, x, y)
    x, y = x - centre_x[:, None], y - centre_y[:, None]
    xx, yy, xy = ((weights * moment).sum(axis=1) / total for moment in (x * x, y * y, x * y))
    lopsided = np.hypot(xx - yy, 2 * xy)
    return {
        "x": centre_x,
        "y": centre_y,
        "width": np.sqrt(xx),
        "height": np.sqrt(yy),
        "long_axis": np.sqrt((xx + yy + lopsided) / 2),
        "short_axis": np.sqrt(np.maximum(xx + yy - lopsided, 0) / 2),
        "elongation": lopsided / (xx + yy + 1e-4),
    }


@lru_cache(16)
def grid_points(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of a grid's cells, in shares of the field of view."""
    y, x = (np.indices((rows, columns), np.float32).reshape(2, -1) + 0.5) / np.c_[[rows, columns]]
    return x, y


def grid_outline(weights: np.ndarray) -> Values:
    """The outline of a blob in a grid of any size."""
    return outline(weights.reshape(len(weights), -1), *grid_points(*weights.shape[1:]))


def regions(grids: np.ndarray, across: int = 4) -> Values:
    """The mean of each region of a coarse map, named by its row and column."""
    for axis in (1, 2):
        firsts = np.arange(across) * grids.shape[axis] // across
        grids = np.add.reduceat(grids, firsts, axis=axis) * min(1, across / grids.shape[axis])
    return {f"{row}_{column}": grids[:, row, column] for row, column in product(range(across), repeat=2)}


def blur(grids: np.ndarray) -> np.ndarray:
    """Each cell averaged with its neighbours, which lifts a faint body out of pixel noise."""
    padded = grids
    for axis in (1, 2):
        padded = padded.take(np.arange(-1, grids.shape[axis] + 1), axis, mode="clip")
    rows = padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]
    return np.asarray((rows[:, :, :-2] + 2 * rows[:, :, 1:-1] + rows[:, :, 2:]) / 16)
