"""Coordinates in which moments of the same activity lie close, found with no answers at all."""

import numpy as np

_MOST_COMPONENTS = 20
_NEIGHBOURS = 6
_STEPS = 10
_TIME_WEIGHT = 2.0
_BATCH = 512


def centre_and_spread(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of each column's known values, or zero if it has none."""
    known = np.isfinite(block)
    count = known.sum(axis=0).clip(1)
    centre = block.sum(axis=0, where=known, dtype=float) / count
    spread = np.sqrt(((block - centre.astype(block.dtype)) ** 2).sum(axis=0, where=known, dtype=float) / count)
    return centre.astype(np.float32), spread.astype(np.float32)


def standardise(block: np.ndarray) -> np.ndarray:
    """Unit variance with outliers clipped. Rows that start with NaN stay missing; other gaps become the mean."""
    centre, spread = centre_and_spread(block)
    scaled = np.where(np.isfinite(block), (block - centre) / (spread + 1e-3), 0).clip(-3, 3)
    return np.where(np.isnan(block[:, :1]), np.nan, scaled).astype(np.float32)


def principal_components(view: np.ndarray) -> np.ndarray:
    """The most telling directions first, with a total variance of one."""
    rows = view[~np.isnan(view[:, 0])].astype(np.float64)
    if not len(rows):
        return view[:, :1]
    centred = rows - rows.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(rows))
    axes = axes[:, ::-1][:, :_MOST_COMPONENTS] / np.sqrt(variances[-_MOST_COMPONENTS:].sum() + 1e-9)
    return np.asarray((view - rows.mean(axis=0)) @ axes, np.float32)


def draw_together(view: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Move each clip towards those that look like it, and those next to it in time unless something changed.

    People keep doing one thing for a while, so what varies within a bout fades and what differs between bouts stays.
    """
    rows = np.flatnonzero(~np.isnan(view[:, 0]))
    if len(rows) < 4 * _NEIGHBOURS:
        return view
    points, start, end = view[rows], start[rows], end[rows]
    source, target, weight = (
        np.concatenate(pair) for pair in zip(_alike(points, start, end), _next(points, start, end), strict=True)
    )
    source, target, weight = np.append(source, target), np.append(target, source), np.tile(weight, 2)
    degree = 1 + np.bincount(source, weight, len(rows))
    moved = points.T
    for _ in range(_STEPS):
        moved = np.array([axis + np.bincount(source, weight * axis[target], len(rows)) for axis in moved]) / degree
    drawn = view.copy()
    drawn[rows] = moved.T
    drawn /= np.sqrt(drawn[rows].var(axis=0).sum() + 1e-9)
    return drawn


def squared_lengths(rows: np.ndarray) -> np.ndarray:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))


def squared_distances(rows: np.ndarray, others: np.ndarray, lengths: np.ndarray | None = None) -> np.ndarray:
    """`lengths` are the others' squared lengths, if they are at hand."""
    squares = squared_lengths(rows)[:, None] + (squared_lengths(others) if lengths is None else lengths)
    return np.asarray(np.maximum(squares - 2 * rows @ others.T, 0))


def _alike(points: np.ndarray, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, ...]:
    """Links to each clip's nearest neighbours, other than the clips that it touches."""
    nearest = []
    for first in range(0, len(points), _BATCH):
        batch = slice(first, first + _BATCH)
        distances = squared_distances(points[batch], points)
        distances[(start[batch, None] <= end) & (end[batch, None] >= start)] = np.inf
        nearest.append(np.argpartition(distances, _NEIGHBOURS)[:, :_NEIGHBOURS].ravel())
    target = np.concatenate(nearest)
    return np.arange(len(target)) // _NEIGHBOURS, target, np.full(len(target), 1 / _NEIGHBOURS)


def _next(points: np.ndarray, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, ...]:
    """Links between overlapping clips, weak where the clips on either side differ."""
    source = np.flatnonzero(start[1:-1] < end[:-2])
    change = ((points[2:] - points[:-2]) ** 2).sum(axis=1)
    return source, source + 1, _TIME_WEIGHT * np.exp(-change[source] / (2 * np.median(change) + 1e-9))
