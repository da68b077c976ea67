"""Tests experts on visits that they have not seen: to weigh them, and to say how reliable each activity is."""

import numpy as np

from ..answers import NOTHING
from .ensemble import Inputs
from .examples import UNKNOWN, Examples, Targets
from .fitting import fit_experts
from .model import ANSWERS_TO_TRUST, Reliability

_FOLDS = 4
_FEWEST_TO_SCORE = 6
_FEWEST_TO_CHOOSE = 20
_CONFUSED = 0.35

ExpertKey = tuple[str, str]


def validate(examples: Examples, inputs: Inputs) -> tuple[dict[ExpertKey, float], dict[str, Reliability]]:
    """A factor for each expert's weight, and each activity's reliability."""
    said = np.where(examples.usable, examples.said(examples.activities, "activity"), UNKNOWN)
    counts = np.bincount(said[examples.usable], minlength=len(examples.activities))
    reliability = {
        name: Reliability(int(count)) for name, count in zip(examples.activities, counts, strict=True)
    }
    factors: dict[ExpertKey, float] = {}
    if counts.sum() >= _FEWEST_TO_SCORE:
        answered = examples.answer != UNKNOWN
        owner = examples.answer[answered]
        truth, weights = said[owner], 1 / np.bincount(owner)[owner]
        votes = {key: vote[answered] for key, vote in _held_out_votes(examples, inputs).items()}
        if counts.sum() >= _FEWEST_TO_CHOOSE:
            factors = _factors(votes, truth, weights)
        joint = sum(
            (factors.get(key, 1.0) * vote for key, vote in votes.items()), np.zeros((len(truth), len(counts)))
        )
        _score(reliability, _confusion(joint, truth, weights))
    del reliability[NOTHING]
    return factors, reliability


def _held_out_votes(examples: Examples, inputs: Inputs) -> dict[ExpertKey, np.ndarray]:
    """Each expert's weighted vote on each answered tick. Whole visits are left out, a few at a time for speed."""
    visits, answered = examples.visits(), examples.answer != UNKNOWN
    answered_visits = np.unique(visits[answered])
    votes: dict[ExpertKey, np.ndarray] = {}
    for fold in range(min(_FOLDS, len(answered_visits))):
        held = np.isin(visits, answered_visits[fold::_FOLDS])
        taught = examples.usable & ~np.isin(np.arange(len(examples.labels)), examples.answer[held])
        targets = examples.activity_targets(taught)
        experts = fit_experts(inputs, Targets(np.where(held, UNKNOWN, targets.classes), targets.weights))
        for key, expert in experts.items():
            vote = votes.setdefault(key, np.zeros((len(inputs), len(examples.activities))))
            vote[held & answered] = expert.weight * expert.vote(
                inputs[held & answered], len(examples.activities)
            )
    return votes


def _factors(
    votes: dict[ExpertKey, np.ndarray], truth: np.ndarray, weights: np.ndarray
) -> dict[ExpertKey, float]:
    """An expert counts for less the further its balanced accuracy lies below the best, given the evidence."""
    accuracy = {}
    for key, vote in votes.items():
        confusion = _confusion(vote, truth, weights)
        support = confusion.sum(axis=1)
        accuracy[key] = (confusion.diagonal() / (support + 1)).sum() / max((support / (support + 1)).sum(), 1)
    best, error = max(accuracy.values(), default=0), 1 / np.sqrt(weights.sum())
    return {key: float(np.exp((value - best) / error)) for key, value in accuracy.items()}


def _confusion(votes: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Answers by what they said and what was recognised, where anyone voted."""
    confusion = np.zeros((votes.shape[1],) * 2)
    np.add.at(confusion, (truth, votes.argmax(axis=1)), weights * votes.any(axis=1))
    return confusion


def _score(reliability: dict[str, Reliability], confusion: np.ndarray) -> None:
    names, support = list(reliability), confusion.sum(axis=1)
    f1 = 2 * confusion.diagonal() / np.maximum(support + confusion.sum(axis=0), 1e-9)
    mistaken = confusion / np.maximum(support, 1e-9)[:, None]
    trusted = np.array(
        [name != NOTHING and one.answers >= ANSWERS_TO_TRUST for name, one in reliability.items()]
    )
    mutual = np.minimum(mistaken, mistaken.T) * np.outer(trusted, trusted) * (1 - np.eye(len(names)))
    for index in np.flatnonzero(trusted):
        one = reliability[names[index]]
        one.score = round(float(f1[index]), 2)
        one.confused_with = names[mutual[index].argmax()] if mutual[index].max() >= _CONFUSED else None
