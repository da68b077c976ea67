"""Recurring patterns: HDBSCAN, with the settings that score best."""

import numpy as np

_MOST_POINTS = 1000
_COMPONENTS = (8, 20)
_SIZES = ((3, 2), (5, 3), (8, 5))  # Smallest cluster, and neighbours that make a point dense.
_FEWEST_CLUSTERS, _MOST_CLUSTERS = 20, 40
_MOST_NOISE = 0.8
_SURE = 0.9
_PER_CLUSTER = 8


def representatives(points: np.ndarray) -> np.ndarray:
    """The rows that surely belong to a cluster, a few from each."""
    from hdbscan import HDBSCAN  # Slow to import, and recognition has no use for it.

    random = np.random.default_rng(0)
    rows = random.permutation(np.unique(points, axis=0, return_index=True)[1])[:_MOST_POINTS]
    if len(rows) < 3 * _FEWEST_CLUSTERS:
        return rows
    fits = (
        HDBSCAN(size, samples, algorithm="generic").fit(points[rows, :components].astype(np.float64))
        for components in _COMPONENTS
        for size, samples in _SIZES
    )
    labels, membership = max(((fit.labels_, fit.probabilities_) for fit in fits), key=lambda fit: score(*fit))
    clusters = [rows[(labels == label) & (membership > _SURE)] for label in range(labels.max() + 1)]
    return np.concatenate([rows[:0], *(members[:_PER_CLUSTER] for members in clusters)])


def score(labels: np.ndarray, membership: np.ndarray) -> float:
    """OrganicHAR's equation 1: a plausible number of clusters, not too much noise, and sure members."""
    clustered = labels >= 0
    if not clustered.any():
        return 0.0
    count = labels.max() + 1
    plausible = min(count / _FEWEST_CLUSTERS, 1, _MOST_CLUSTERS / count)
    covering = min(1, clustered.mean() / (1 - _MOST_NOISE))
    return float(0.4 * plausible + 0.3 * covering + 0.3 * membership[clustered].mean())
