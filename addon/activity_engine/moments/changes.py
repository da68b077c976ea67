"""Sudden changes: surprise under a Gaussian mixture that keeps forgetting (Yamanishi et al., 2004)."""

import numpy as np

_DIMENSIONS = 10
_FORGETTING = 0.1
_LEAST_SHARE = 0.005  # Keeps the component that is out of favour from vanishing.
_RIDGE = 0.01  # Keeps covariances invertible on constant input.
_RUN, _WARM_UP = 200, 100


def surprise(points: np.ndarray) -> np.ndarray:
    """Each row's score by OrganicHAR's equation 2, under the mixture as equation 3 left it a row earlier.

    The mixture forgets within a few dozen rows, so runs of rows are scored side by side, each after a warm-up.
    """
    points = points[:, :_DIMENSIONS].astype(np.float64)
    points = (points - points.mean(axis=0)) / (points.std() or 1.0)
    rows = np.arange(-_WARM_UP, _RUN)[:, None] + np.arange(0, len(points), _RUN)
    runs, size = rows.shape[1], points.shape[1]
    weight = np.full((runs, 2), 0.5)
    total = np.zeros((runs, 2, size)) + np.array([[-0.25], [0.25]])
    square = np.tile(np.eye(size), (runs, 2, 1, 1))
    scores = []
    for sample in points[rows.clip(0, len(points) - 1), None]:
        mean = total / weight[..., None]
        covariance = square / weight[..., None, None] - _outer(mean) + _RIDGE * np.eye(size)
        log_density = np.log(weight) + _log_normal(sample - mean, covariance)
        score = -np.logaddexp.reduce(log_density, axis=1)
        share = _FORGETTING * np.maximum(np.exp(log_density + score[:, None]), _LEAST_SHARE)
        weight = (1 - _FORGETTING) * weight + share
        total = (1 - _FORGETTING) * total + share[..., None] * sample
        square = (1 - _FORGETTING) * square + share[..., None, None] * _outer(sample)
        scores.append(score)
    return np.array(scores[_WARM_UP:]).T.ravel()[: len(points)]


def _outer(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors[..., :, None] * vectors[..., None, :])


def _log_normal(offset: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    distance = (offset * np.linalg.solve(covariance, offset[..., None])[..., 0]).sum(axis=-1)
    return np.asarray(-0.5 * (distance + np.linalg.slogdet(2 * np.pi * covariance)[1]))
