"""Tests experts on visits that they have not seen: to weigh them, and to say how reliable activities are."""

from typing import NamedTuple

import numpy as np

from ..answers import NOTHING, Label
from .ensemble import Inputs, normalised
from .examples import UNKNOWN, Examples, Targets
from .fitting import ExpertKey, fit_experts
from .model import Reliability

_FOLDS = 3
_TRIAL_EFFORT = 0.3
_FEWEST_TO_SCORE = 6
_FEWEST_TO_CHOOSE = 20
_CONFUSED = 0.35
_CAUTION = 1.3  # What answers imply is wrong at times too, and most often where it is hard to agree with.


class Findings(NamedTuple):
    factors: dict[ExpertKey, float]
    """For each expert's weight."""
    reliability: dict[str, Reliability]
    marks: list[tuple[Label, float]]


def validate(examples: Examples, inputs: Inputs, targets: Targets) -> Findings:
    """`targets` are what all answers together say of each tick."""
    ids, said = examples.activities.ids, examples.activities.said
    counts = np.bincount(said[examples.usable], minlength=len(ids))
    reliability = {id: Reliability(int(count)) for id, count in zip(ids, counts, strict=True)}
    factors: dict[ExpertKey, float] = {}
    marks: list[tuple[Label, float]] = []
    if counts.sum() >= _FEWEST_TO_SCORE and (votes := _held_out_votes(examples, inputs)):
        answers = examples.direct_targets(said)
        if counts.sum() >= _FEWEST_TO_CHOOSE:
            factors = _factors({key: _confusion(vote, answers) for key, vote in votes.items()}, counts.sum())
        joint = np.sum([factors.get(key, 1.0) * vote for key, vote in votes.items()], axis=0)
        # Questions pick out the odd moments, so answers alone are no fair sample of a room's time.
        _score(reliability, _confusion(joint, targets), _confusion(joint, answers))
        marks = _marks(examples, joint.argmax(axis=1) == answers.classes)
    del reliability[NOTHING]
    return Findings(factors, reliability, marks)


def _held_out_votes(examples: Examples, inputs: Inputs) -> dict[ExpertKey, np.ndarray]:
    """Each expert's weighted vote on every tick. Whole visits are left out, several at a time for speed."""
    folds, class_count = examples.folds(_FOLDS), len(examples.activities.ids)
    votes: dict[ExpertKey, np.ndarray] = {}
    for fold in np.unique(folds):
        held, taught = folds == fold, examples.usable.copy()
        taught[examples.answer[held & examples.answered]] = False
        targets, tested = examples.activity_targets(taught), inputs[held]
        targets = Targets(np.where(held, UNKNOWN, targets.classes), targets.weights)
        for key, expert in fit_experts(inputs, targets, _TRIAL_EFFORT).items():
            vote = votes.setdefault(key, np.zeros((len(inputs), class_count)))
            vote[held] = expert.weight * expert.vote(tested, class_count)
    return votes


def _marks(examples: Examples, right: np.ndarray) -> list[tuple[Label, float]]:
    answer, count = examples.answer[examples.answered], len(examples.labels)
    shares = np.bincount(answer, right[examples.answered], count) / np.bincount(answer, minlength=count).clip(1)
    return list(zip(examples.labels, shares.tolist(), strict=True))


def _confusion(votes: np.ndarray, truth: Targets) -> np.ndarray:
    """Ticks by their target and by what was recognised, where there are both."""
    voted, confusion = votes.any(axis=1) & (truth.classes != UNKNOWN), np.zeros((votes.shape[1],) * 2)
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


def _score(reliability: dict[str, Reliability], of_time: np.ndarray, of_answers: np.ndarray) -> None:
    ids = list(reliability)
    f1 = (2 * of_time.diagonal() / np.maximum(of_time.sum(axis=0) + of_time.sum(axis=1), 1e-9)) ** _CAUTION
    mistaken = normalised(of_answers)
    trusted = np.array([id != NOTHING and not one.answers_needed for id, one in reliability.items()])
    mutual = np.minimum(mistaken, mistaken.T) * np.outer(trusted, trusted) * (1 - np.eye(len(ids)))
    for index in np.flatnonzero(trusted):
        one = reliability[ids[index]]
        one.score = round(float(f1[index]), 2)
        one.confused_with = ids[mutual[index].argmax()] if mutual[index].max() >= _CONFUSED else None
