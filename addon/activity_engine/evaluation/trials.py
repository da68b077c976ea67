"""Replays each visit with a model that has seen neither its answers nor its history."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from ..answers import Label
from ..episodes import replay
from ..features import WINDOW, Observer, Spans
from ..privacy import censor
from ..recogniser.folds import answered_visits, deal
from ..recogniser.training import learn_room
from .results import Trial

FOLDS = 5
_FEWEST_VISITS = 3
_MOST_PER_FOLD = 100
_LONGEST_TRIAL = 12 * 3600.0
_LEAD_IN_TICKS = 60


def held_out_trials(observer: Observer, labels: Sequence[Label]) -> Iterator[list[Trial]]:
    """A list for each fold. With more visits than folds, several are held out together."""
    labels = sorted((label for label in labels if label.activity), key=lambda label: label.start)
    visits = answered_visits(observer, labels, _FEWEST_VISITS, FOLDS)
    folds = deal(visits, labels, FOLDS)
    fold_of = folds[visits.count(np.array([label.start for label in labels])) - 1]
    for fold in range(min(FOLDS, len(visits))):
        held = Spans(visits.start[folds == fold], visits.end[folds == fold])
        history = censor(observer.history, dict.fromkeys(observer.layout.sensors, held))
        taught = [label for label, own in zip(labels, fold_of, strict=True) if own != fold]
        tested = [label for label, own in zip(labels, fold_of, strict=True) if own == fold and _heard(observer, label)]
        if not taught or not tested:
            continue
        model, trials = learn_room(Observer(observer.layout, history), taught), []
        for label in tested[:: -(-len(tested) // _MOST_PER_FOLD)]:
            answer = replace(label, end=min(label.end, label.start + _LONGEST_TRIAL))
            span = replace(observer.history, start=answer.start - _LEAD_IN_TICKS * observer.layout.step, end=answer.end)
            shown = [run for run in replay(model, span) if run.end > answer.start]
            trials.append(Trial(answer, shown, _marks_start(label, labels)))
        yield trials


def _heard(observer: Observer, label: Label) -> bool:
    middle = (label.start + label.end) / 2
    return middle <= observer.history.end and bool(observer.silence(np.array([middle]))[0] <= WINDOW)


def _marks_start(label: Label, labels: list[Label]) -> bool:
    """A clip is cut from anywhere in its activity, and an answer may carry on from the one before."""
    earlier = (one for one in labels if one.activity == label.activity and one.start < label.start)
    return label.end - label.start > 2 * WINDOW and not any(one.end > label.start - WINDOW for one in earlier)
