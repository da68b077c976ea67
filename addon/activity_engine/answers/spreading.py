"""Answers vote on the moments that resemble theirs, so a few go far and a wrong one is outvoted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..moments import Candidates
from .answer import Label

_REACH = 0.1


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
    activities = sorted({label.activity for label in labels if label.activity})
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
    votes = np.exp((nearest - distances) / _REACH).T @ ballots[voters]
    return Verdicts(activities, votes / votes.sum(axis=1, keepdims=True), nearest)
