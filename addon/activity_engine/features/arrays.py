"""Small jobs on arrays. Live, arrays are tiny, and NumPy's general functions for these cost many times the work."""

import numpy as np


def steps(x: np.ndarray, before: float) -> np.ndarray:
    """Each row less the row above it, or less `before` for the first."""
    above = np.empty(x.shape, np.result_type(x, before))
    above[:1], above[1:] = before, x[:-1]
    return np.asarray(x - above)


def filled(x: np.ndarray) -> np.ndarray:
    """With zero for whatever is missing."""
    return np.where(np.isfinite(x), x, 0)
