"""What AudioSet class scores say of a home, before anything is taught."""

import numpy as np

from ..signals import Signals
from .activities import ACCOMPANYING, ACTIVITIES, COOKING, TELEVISION
from .evidence import KEYS, likeness, trailing_mean

__all__ = ["ACCOMPANYING", "ACTIVITIES", "COOKING", "KEYS", "TELEVISION", "likeness", "names_heard", "trailing_mean"]

_WORTH_SUGGESTING = 0.25  # Of the span.


def names_heard(signals: Signals, start: float, end: float) -> list[str]:
    """The activities that a sound sensor heard for a good part of a span, the clearest first."""
    strengths = signals[slice(*np.searchsorted(signals.t, [start, end], "right"))].columns(KEYS).astype(float)
    heard = np.flatnonzero((strengths >= 1).sum(axis=0) > _WORTH_SUGGESTING * len(strengths))
    ranked = sorted(heard, key=lambda column: (KEYS[column] in ACCOMPANYING, -strengths[:, column].sum()))
    return [KEYS[column] for column in ranked]
