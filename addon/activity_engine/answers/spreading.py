"""Answers vote on the moments that resemble theirs, so a few go far and a wrong one is outvoted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..moments import Candidates
from .answer import NOTHING, Label

_REACH = 0.07
_STRETCH = 3
_PRIOR = 0.5
_LULL_REACH = 0.5


@dataclass(frozen=True)
class Verdicts:
    """For each candidate, the share of the vote that each activity got, and the nearest answer's distance."""

    activities: list[str]
    shares: np.ndarray
    distance: np.ndarray

    @property
    def doubt(self) -> np.ndarray:
        return np.asarray(1 - self.shares.max(axis=1, initial=0))


def spread(candidates: Candidates, labels: Sequence[Label]) -> Verdicts:
    activities = list(dict.fromkeys([NOTHING, *(label.activity for label in labels if label.activity)]))
    ballots = np.zeros((len(candidates), len(activities)), np.float32)
    for label in labels:
        if label.activity:
            overlap = np.minimum(candidates.end, label.end) - np.maximum(candidates.start, label.start)
            ballots[
                overlap > 0.6 * (candidates.end - candidates.start), activities.index(label.activity)
            ] += 1
    voters = np.flatnonzero(ballots.any(axis=1))
    if not len(voters):
        return Verdicts(activities, ballots, np.full(len(candidates), np.inf))
    distances = candidates.distances(voters)
    nearest = distances.min(axis=0)
    length = candidates.end - candidates.start
    vouches = np.minimum(1, _STRETCH * length[voters, None] / length) ** 2 * np.where(candidates.lull[voters, None] == candidates.lull, 1, 1e-3)
    votes = (np.exp((nearest - distances) / _REACH) * vouches).T @ ballots[voters] + 1e-12
    votes[:, 0] += _PRIOR * candidates.lull * np.exp(nearest / _LULL_REACH).clip(max=1e6)
    return Verdicts(activities, votes / votes.sum(axis=1, keepdims=True), nearest)
