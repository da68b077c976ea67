"""Fits the sounds to one home. A few answered seconds are oversampled until they outweigh all the rest."""

from collections.abc import Sequence

import numpy as np
from imblearn.over_sampling import RandomOverSampler
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances_argmin_min

from ..answers import NOTHING, Label, spans_of
from ..features import Observer, Spans
from ..features.sounds import ACCOMPANYING, ACTIVITIES, KEYS
from .follower import microphones
from .hearing import describe
from .names import SoundNames

_DENIED, _UNHEARD, _HEARD, _CONFIRMED = range(4)
_MOST_FRAMES = 1000  # Of each of those.
_ANSWER_WEIGHT = 2
_FLEXIBILITY = 2000.0
_ALIKE = 2.0  # A distance between descriptions.
_FAINTEST = 0.15  # The pauses within an answer must not teach that silence is the sound.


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
        confirmed = named & (strength >= _FAINTEST)
        denied = answered({NOTHING} if key in ACCOMPANYING else {NOTHING, *noises}) & ~named
        if not (corrected := np.where(strength >= 1, denied, confirmed)).any():
            continue
        groups = np.select([confirmed, denied, strength >= 1], [_CONFIRMED, _DENIED, _HEARD], _UNHEARD)
        alike, margin = t[_resemble(features, features[corrected])], ACTIVITIES[key].seconds
        trusted = confirmed | denied | (Spans.merged(alike - margin, alike + margin).since(t) > 0)
        adaptations[key] = _fit(features[trusted], groups[trusted])
    return adaptations


def _resemble(features: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """Frames that are very like a mistake are likely the same mistake."""
    _, distances = pairwise_distances_argmin_min(features, examples[-_MOST_FRAMES:])
    return np.asarray(distances < _ALIKE)


def _fit(features: np.ndarray, groups: np.ndarray) -> np.ndarray:
    if len(verdicts := np.unique(groups >= _HEARD)) == 1:  # Nothing to tell apart.
        return np.append(np.zeros(features.shape[1] - 1), 1 if verdicts[0] else -1)
    shuffled = np.random.default_rng(0).permutation(len(groups))
    rows = np.concatenate([shuffled[groups[shuffled] == group][:_MOST_FRAMES] for group in np.unique(groups)])
    sizes = {group: _MOST_FRAMES * (_ANSWER_WEIGHT if group in (_DENIED, _CONFIRMED) else 1) for group in {*groups}}
    sampler = RandomOverSampler(sampling_strategy=sizes, random_state=0)
    features, groups = sampler.fit_resample(features[rows, :-1], groups[rows])
    line = LogisticRegression(C=_FLEXIBILITY / len(groups), max_iter=300).fit(features, groups >= _HEARD)
    return np.append(line.coef_, line.intercept_)
