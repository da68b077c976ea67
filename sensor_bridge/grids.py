"""Reduces thermal and depth images to grids too coarse to show who someone is."""

import numpy as np

SIDE = 10


def coarsen(image: np.ndarray) -> np.ndarray:
    """The mean of each of 10×10 blocks, leaving out NaN."""
    known = ~np.isnan(image)
    rows, columns = (np.arange(SIDE) * size // SIDE for size in image.shape)
    total, count = (
        np.add.reduceat(np.add.reduceat(values, columns, axis=1, dtype=np.float32), rows)
        for values in (np.where(known, image, 0), known)
    )
    return np.asarray(total / np.where(count, count, np.nan), np.float32)
