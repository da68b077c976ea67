"""Answers are held out by whole visits, as moments of one visit are too alike to test each other."""

from collections.abc import Sequence

import numpy as np

from ..answers import Label
from ..features import VISIT_GAP, Observer, Spans

_TOUCHING = -1e-3  # Answers that only meet can be parted.


def answered_visits(observer: Observer, labels: Sequence[Label], fewest: int, blocks: int) -> Spans:
    """With fewer than `fewest`, contiguous `blocks` of answers stand in."""
    start, end = np.array([(label.start, label.end) for label in labels]).T
    answered = Spans.merged(start, end, _TOUCHING)
    occupied = Spans.union([observer.signs(VISIT_GAP), answered])
    own = np.unique(occupied.count(answered.start) - 1)
    if len(own) >= fewest:
        return Spans(occupied.start[own], occupied.end[own])
    parts = [part for part in np.array_split(np.arange(len(answered)), blocks) if len(part)]
    return Spans(answered.start[[part[0] for part in parts]], answered.end[[part[-1] for part in parts]])


def deal(visits: Spans, labels: Sequence[Label], folds: int) -> np.ndarray:
    """The fold of each visit. They are dealt by their rarest activity, so that no fold is in step with a routine."""
    visit = visits.count(np.array([label.start for label in labels])) - 1
    names = [label.activity for label in labels]
    classes = np.array(list(map(names.index, names)))
    ordered = visit[np.lexsort((visit, classes, np.bincount(classes)[classes]))]
    first_mention = np.unique(ordered, return_index=True)[1]
    return np.asarray(first_mention.argsort().argsort() % folds)
