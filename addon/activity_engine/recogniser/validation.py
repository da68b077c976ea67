"""Tests experts on visits that they have not seen: to weigh them, and to say how reliable activities are."""

from typing import NamedTuple

import numpy as np

from ..answers import NOTHING, Label
from .ensemble import Inputs
from .examples import UNKNOWN, Examples, Targets
from .fitting import ExpertKey, fit_experts
from .model import Reliability

_FOLDS = 3
_TRIAL_EFFORT = 0.3
_FEWEST_TO_SCORE = 6
_FEWEST_TO_CHOOSE = 20
_CONFUSED = 0.35
_ROOM_WEIGHT = 2


class Findings(NamedTuple):
    factors: dict[ExpertKey, float]
    """For each expert's weight."""
    reliability: dict[str, Reliability]
    marks: list[tuple[Label, float]]


def validate(examples: Examples, inputs: Inputs) -> Findings:
    ids, said = examples.activities.ids, examples.activities.said
    counts = np.bincount(said[examples.usable], minlength=len(ids))
    reliability = {id: Reliability(int(count)) for id, count in zip(ids, counts, strict=True)}
    factors: dict[ExpertKey, float] = {}
    marks: list[tuple[Label, float]] = []
    if counts.sum() >= _FEWEST_TO_SCORE and (votes := _held_out_votes(examples, inputs)):
        truth = examples.direct_targets(said)
        if counts.sum() >= _FEWEST_TO_CHOOSE:
            factors = _factors({key: _confusion(vote, truth) for key, vote in votes.items()}, counts.sum())
        joint = np.sum([factors.get(key, 1.0) * vote for key, vote in votes.items()], axis=0)
        _score(reliability, _confusion(joint, truth))
        marks = _marks(examples, joint.argmax(axis=1) == truth.classes)
    del reliability[NOTHING]
    return Findings(factors, reliability, marks)


def _held_out_votes(examples: Examples, inputs: Inputs) -> dict[ExpertKey, np.ndarray]:
    """Each expert's weighted vote on the answered ticks. Whole visits are left out, several at a time for speed."""
    visits, class_count = examples.visits(), len(examples.activities.ids)
    answered_visits = deal(visits[examples.answered], examples.activities.said[examples.answer[examples.answered]])
    votes: dict[ExpertKey, np.ndarray] = {}
    for fold in range(min(_FOLDS, len(answered_visits))):
        held = np.isin(visits, answered_visits[fold::_FOLDS])
        tested = held & examples.answered
        taught = examples.usable.copy()
        taught[examples.answer[tested]] = False
        targets = examples.activity_targets(taught)
        targets = Targets(np.where(held, UNKNOWN, targets.classes), targets.weights)
        for key, expert in fit_experts(inputs, targets, _TRIAL_EFFORT).items():
            vote = votes.setdefault(key, np.zeros((len(inputs), class_count)))
            vote[tested] = expert.weight * expert.vote(inputs[tested], class_count)
    return votes


def deal(visits: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Visits in order of their rarest class, so that folds dealt from them do not fall in step with a routine."""
    ordered = visits[np.lexsort((visits, classes, np.bincount(classes)[classes]))]
    return ordered[np.sort(np.unique(ordered, return_index=True)[1])]


def _marks(examples: Examples, right: np.ndarray) -> list[tuple[Label, float]]:
    answer, count = examples.answer[examples.answered], len(examples.labels)
    shares = np.bincount(answer, right[examples.answered], count) / np.bincount(answer, minlength=count).clip(1)
    return list(zip(examples.labels, shares.tolist(), strict=True))


def _confusion(votes: np.ndarray, truth: Targets) -> np.ndarray:
    """Answers by what they said and what was recognised, where there was a vote."""
    voted, confusion = votes.any(axis=1), np.zeros((votes.shape[1],) * 2)
    np.add.at(confusion, (truth.classes[voted], votes[voted].argmax(axis=1)), truth.weights[voted])
    return confusion


def _factors(confusions: dict[ExpertKey, np.ndarray], answers: int) -> dict[ExpertKey, float]:
    """An expert counts for less the further its balanced accuracy is below the best, and the surer that is."""
    accuracy = {}
    for key, confusion in confusions.items():
        # One more answer for each class keeps the rarest from deciding.
        support = confusion.sum(axis=1)
        accuracy[key] = (confusion.diagonal() / (support + 1)).sum() / max((support / (support + 1)).sum(), 1)
    return {key: float(np.exp((value - max(accuracy.values())) * np.sqrt(answers))) for key, value in accuracy.items()}


def _score(reliability: dict[str, Reliability], confusion: np.ndarray) -> None:
    ids, support = list(reliability), confusion.sum(axis=1)
    f1 = 2 * confusion.diagonal() / np.maximum(support + confusion.sum(axis=0), 1e-9)
    # The fewer answers an activity has, the more its score is luck, and the more it leans on the room's.
    f1 = (support * f1 + _ROOM_WEIGHT * support[1:] @ f1[1:] / max(support[1:].sum(), 1e-9)) / (support + _ROOM_WEIGHT)
    mistaken = confusion / np.maximum(support, 1e-9)[:, None]
    trusted = np.array([id != NOTHING and not one.answers_needed for id, one in reliability.items()])
    mutual = np.minimum(mistaken, mistaken.T) * np.outer(trusted, trusted) * (1 - np.eye(len(ids)))
    for index in np.flatnonzero(trusted):
        one = reliability[ids[index]]
        one.score = round(float(f1[index]), 2)
        one.confused_with = ids[mutual[index].argmax()] if mutual[index].max() >= _CONFUSED else None
