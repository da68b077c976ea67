"""Whether each activity is heard in a frame: by its threshold, or by what this home's answers have made of it."""

from collections.abc import Mapping

import numpy as np

from ..features import WINDOW, Signals
from ..features.sounds import KEYS, trailing_mean
from ..features.sounds.classes import BRANCHES

FAINTEST = 0.15
"""The strength below which no answer can make a sound heard: the pauses in an answer must not teach that silence is."""


def describe(signals: Signals) -> np.ndarray:
    """What adapting rests on, ending in a constant."""
    kinds = trailing_mean(signals.t, signals.columns(list(BRANCHES)).astype(float), WINDOW)
    values = np.nan_to_num(np.hstack([signals.columns(KEYS), kinds]))
    return np.column_stack([np.log(values + 0.05), np.ones(len(signals))])


def heard(signals: Signals, adaptations: Mapping[str, np.ndarray]) -> np.ndarray:
    """Frames by KEYS."""
    strengths = signals.columns(KEYS)
    verdicts = strengths >= 1
    if adaptations:
        columns = [KEYS.index(key) for key in adaptations]
        agreed = describe(signals) @ np.column_stack(list(adaptations.values())) > 0
        verdicts[:, columns] = agreed & (strengths[:, columns] >= FAINTEST)
    return verdicts
