"""Ranks the names that a room already has by how much their answers resemble a moment."""

from collections.abc import Sequence

import numpy as np

from ..answers import NOTHING, Label
from ..features import Observer, Signals
from ..moments import Question

_MOST_ANSWERS = 500


def rank_earlier(observer: Observer, labels: Sequence[Label], moments: Sequence[Question]) -> list[list[str]]:
    """For each moment, the ids of the room's activities, the likeliest first."""
    named = [(label, label.activity) for label in labels if label.activity and label.activity != NOTHING]
    if not (named := named[-_MOST_ANSWERS:]):
        return [[] for _ in moments]
    spans = [(label.start, label.end) for label, _ in named] + [(moment.start, moment.end) for moment in moments]
    start, end = np.array(spans).T
    answered, asked = np.split(_traits(observer, start, end), [len(named)])
    orders = (np.argsort(((answered - one) ** 2).sum(axis=1), kind="stable") for one in asked)
    return [list(dict.fromkeys(named[place][1] for place in order)) for order in orders]


def _traits(observer: Observer, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    day = observer.day_angle((start + end) / 2)
    columns = [0.15 * np.log(end - start), 0.2 * np.sin(day), 0.2 * np.cos(day)]
    for track in observer.tracks:
        onsets = track.signs.count(end) - track.signs.count(start - 0.5)
        columns += [np.sqrt(track.signs.share(start, end)), 0.5 * np.tanh(onsets)]
    for id in observer.layout.signals:
        if signals := observer.history.signals.get(id):
            columns += [*_standard_means(signals, start, end).T]
    return np.array(columns).T


def _standard_means(signals: Signals, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """A sensor weighs the same however many signals it has."""
    rows = zip(np.searchsorted(signals.t, start), np.searchsorted(signals.t, end, "right"), strict=True)
    totals = [np.nansum(signals.values[first:stop], axis=0, dtype=float) / max(stop - first, 1) for first, stop in rows]
    means = np.array(totals)
    return np.asarray(means / (means.std(axis=0) + 1e-6) / np.sqrt(means.shape[1]))
