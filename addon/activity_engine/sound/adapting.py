"""Fits the sounds to one home. A few answered seconds are oversampled until they outweigh all the rest."""

from collections.abc import Sequence

import numpy as np
from imblearn.over_sampling import RandomOverSampler
from sklearn.linear_model import LogisticRegression

from ..answers import NOTHING, Label, spans_of
from ..features import Observer
from ..features.sounds import ACCOMPANYING, KEYS
from .follower import microphones
from .hearing import FAINTEST, describe
from .names import SoundNames

_DENIED, _UNHEARD, _HEARD, _CONFIRMED = range(4)
_MOST_FRAMES = 1000  # Of each of those.
_ANSWER_WEIGHT = 2
_FLEXIBILITY = 20.0


def adapt(observer: Observer, labels: Sequence[Label], names: SoundNames) -> dict[str, np.ndarray]:
    """Weights for each sound whose threshold an answer contradicts. Unanswered frames keep the threshold's verdict."""
    sensors = [observer.history.signals[id] for id in microphones(observer.layout)]
    if not sensors:
        return {}
    t = np.concatenate([signals.t for signals in sensors])
    strengths = np.vstack([signals.columns(KEYS) for signals in sensors])
    features = np.vstack([describe(signals) for signals in sensors])

    def answered(ids: set[str | None]) -> np.ndarray:
        return np.asarray(spans_of([one for one in labels if one.activity and one.activity in ids]).since(t) == 0)

    # A name of the user's own says nothing against a sound: someone who is "cooking" may well be frying.
    noises = {id for key, id in names.ids.items() if key not in ACCOMPANYING}
    adaptations = {}
    for key, strength in zip(KEYS, strengths.T, strict=True):
        named = answered({names.ids.get(key)})
        confirmed = named & (strength >= FAINTEST)
        denied = answered({NOTHING} if key in ACCOMPANYING else {NOTHING, *noises}) & ~named
        if (confirmed & (strength < 1)).any() or (denied & (strength >= 1)).any():
            groups = np.select([confirmed, denied, strength >= 1], [_CONFIRMED, _DENIED, _HEARD], _UNHEARD)
            if (weights := _fit(features, groups)) is not None:
                adaptations[key] = weights
    return adaptations


def _fit(features: np.ndarray, groups: np.ndarray) -> np.ndarray | None:
    if len(np.unique(groups >= _HEARD)) < 2:
        return None
    shuffled = np.random.default_rng(0).permutation(len(groups))
    rows = np.concatenate([shuffled[groups[shuffled] == group][:_MOST_FRAMES] for group in np.unique(groups)])
    sizes = {group: _MOST_FRAMES * (_ANSWER_WEIGHT if group in (_DENIED, _CONFIRMED) else 1) for group in {*groups}}
    sampler = RandomOverSampler(sampling_strategy=sizes, random_state=0)
    features, groups = sampler.fit_resample(features[rows, :-1], groups[rows])
    line = LogisticRegression(C=_FLEXIBILITY / len(groups), max_iter=300).fit(features, groups >= _HEARD)
    return np.append(line.coef_, line.intercept_)
