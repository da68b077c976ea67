"""Where something is, and what shape it has."""

import numpy as np

from .base import Values


def outline(weights: np.ndarray, x: np.ndarray, y: np.ndarray) -> Values:
    """The centre and the axes of each frame's weighted points."""
    total = weights.sum(axis=1)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.asarray((weights * values).sum(axis=1) / total)

    centre_x, centre_y = mean(x), mean(y)
    x, y = x - centre_x[:, None], y - centre_y[:, None]
    xx, yy, xy = mean(x * x), mean(y * y), mean(x * y)
    lopsided = np.hypot(xx - yy, 2 * xy)
    return {
        "x": centre_x,
        "y": centre_y,
        "width": np.sqrt(xx),
        "height": np.sqrt(yy),
        "long_axis": np.sqrt((xx + yy + lopsided) / 2),
        "short_axis": np.sqrt((xx + yy - lopsided).clip(0) / 2),
        "elongation": lopsided / (xx + yy + 1e-4),
    }


def grid_outline(weights: np.ndarray) -> Values:
    """The outline of a blob in a grid of any size, in shares of the field of view."""
    y, x = (np.indices(weights.shape[1:], np.float32).reshape(2, -1) + 0.5) / np.c_[list(weights.shape[1:])]
    return outline(weights.reshape(len(weights), -1), x, y)


def regions(grids: np.ndarray, across: int = 4) -> Values:
    """The mean of each region of a coarse map, named by its row and column."""
    for axis in (1, 2):
        firsts = np.arange(across) * grids.shape[axis] // across
        grids = np.add.reduceat(grids, firsts, axis=axis) * min(1, across / grids.shape[axis])
    return {f"{row}_{column}": grids[:, row, column] for row, column in np.ndindex(across, across)}


def blur(grids: np.ndarray) -> np.ndarray:
    """Each cell averaged with its neighbours, which lifts a faint body out of pixel noise."""
    padded = np.pad(grids, ((0, 0), (1, 1), (1, 1)), "edge")
    rows = padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]
    return np.asarray((rows[:, :, :-2] + 2 * rows[:, :, 1:-1] + rows[:, :, 2:]) / 16)
