"""Whether each activity is heard in a frame: by its threshold, or by what this home's answers have made of it."""

from collections.abc import Mapping

import numpy as np

from ..features import WINDOW, Signals
from ..features.sounds import KEYS, trailing_mean
from ..features.sounds.classes import BRANCHES

_CAUTION = 8.0  # The further a sound is below its threshold, the more like the answers it must be.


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
        odds = describe(signals) @ np.column_stack(list(adaptations.values()))
        verdicts[:, columns] = odds + _CAUTION * np.log(strengths[:, columns].astype(float).clip(1e-9, 1)) > 0
    return verdicts
