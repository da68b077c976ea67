"""Reduces thermal and depth images to grids too coarse to show who someone is."""

from functools import cache

import numpy as np

SIDE = 10


def coarsen(image: np.ndarray, known: np.ndarray | None = None) -> np.ndarray:
    """The mean of each of 10×10 blocks. Only `known` pixels count, and a block with none is NaN."""
    rows, columns = _averager(image.shape[0]), _averager(image.shape[1]).T
    if known is None:
        return np.asarray(rows @ image.astype(np.float32) @ columns)
    with np.errstate(invalid="ignore"):
        return np.asarray(coarsen(np.where(known, image, 0)) / coarsen(known))


@cache
def _averager(size: int) -> np.ndarray:
    members = np.arange(size) * SIDE // size == np.arange(SIDE)[:, None]
    return np.asarray(members / members.sum(axis=1, keepdims=True), np.float32)
