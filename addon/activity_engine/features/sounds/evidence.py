"""How strongly class scores speak for each sound. A strength of 1 is its threshold."""

from collections.abc import Mapping

import numpy as np

from .activities import ACCOMPANYING, ACTIVITIES, PERSON, RUNNING_WATER
from .classes import Tag

SOUNDS = {**ACTIVITIES, "running_water": RUNNING_WATER, "person": PERSON}
KEYS = list(ACTIVITIES)

_NEAR, _HINT = 0.3, 0.1
_UNMISTAKABLE = 20.0  # Times its faint evidence: beyond that, one sound casts no more doubt on others.
_WARM_UP = 5.0  # Seconds.


def _column(weights: Mapping[tuple[Tag, ...], float]) -> np.ndarray:
    column = np.zeros(521, np.float32)
    for classes, weight in weights.items():
        column[list(classes)] = weight
    return column


_FOR = np.column_stack([_column({one.hints: _HINT, one.near: _NEAR, one.own: 1}) for one in SOUNDS.values()])
_AGAINST = np.column_stack([_column({one.rivals: 1}) for one in SOUNDS.values()])
_FAINT = np.array([one.faint for one in SOUNDS.values()])
_THRESHOLDS = np.array([one.threshold for one in SOUNDS.values()])
_COMPETES = np.array([key in ACTIVITIES and key not in ACCOMPANYING for key in SOUNDS])


def likeness(scores: np.ndarray) -> np.ndarray:
    """Frames by SOUNDS. The root favours steady evidence over a moment's."""
    return np.asarray(np.sqrt(scores @ _FOR / _FAINT))


def strengths(scores: np.ndarray) -> np.ndarray:
    """Likeness, less what a rival class or a clearer activity explains: one noise must not pass for several."""
    evidence = scores @ _FOR + 1e-9
    ratio = evidence / _FAINT
    leader = ratio[:, _COMPETES].max(axis=1, keepdims=True).clip(max=_UNMISTAKABLE)
    lead = np.where(_COMPETES, (ratio / leader).clip(max=1), 1)
    return np.asarray(np.sqrt(evidence / _THRESHOLDS * lead * evidence / (evidence + scores @ _AGAINST)))


def trailing_mean(t: np.ndarray, values: np.ndarray, seconds: np.ndarray | float) -> np.ndarray:
    """Each column's mean over its seconds up to each frame. The first few frames after a gap count for less."""
    totals = np.cumsum(np.vstack([np.zeros(values.shape[1]), values]), axis=0)
    first = np.searchsorted(t, t[:, None] - np.reshape(seconds, (1, -1)), "right")
    counts = np.arange(1, len(t) + 1)[:, None] - first
    covered = (t[:, None] - t[first] + 1) / np.minimum(seconds, _WARM_UP)
    return np.asarray((totals[1:] - np.take_along_axis(totals, first, axis=0)) / counts * covered.clip(max=1))
