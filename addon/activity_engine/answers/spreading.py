"""Answers vote on the moments that resemble theirs, so a few go far and a wrong one is outvoted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..moments import Candidates
from .answer import NOTHING, Label

_REACH = 0.07  # How much further than the nearest answer another may lie and still count.
_LEAST_OVERLAP = 0.6
_MOST_VOTERS = 1500
_LONGEST_VOUCHED = 3  # An answer says little about a span that is this many times longer.
_EMPTY_VOTE = 0.05
_NOTHING_WEIGHT = 0.7  # Each stretch of an activity is outnumbered by idle ones that look like it.


@dataclass(frozen=True)
class Verdicts:
    """For each candidate, the share of the vote that each activity got, and the nearest answer's distance."""

    activities: list[str]
    shares: np.ndarray
    distance: np.ndarray

    @property
    def doubt(self) -> np.ndarray:
        return np.asarray(1 - self.shares.max(axis=1))

    @property
    def busy(self) -> np.ndarray:
        """The share of the vote for anything but `nothing`."""
        return np.asarray(1 - self.shares[:, 0])


def spread(candidates: Candidates, labels: Sequence[Label]) -> Verdicts:
    activities = list(dict.fromkeys([NOTHING, *(label.activity for label in labels if label.activity)]))
    ballots, length = np.zeros((len(candidates), len(activities)), np.float32), candidates.length
    for label in labels:
        if label.activity:
            overlap = np.minimum(candidates.end, label.end) - np.maximum(candidates.start, label.start)
            ballots[overlap > _LEAST_OVERLAP * length, activities.index(label.activity)] += 1
    voters = np.random.default_rng(0).permutation(np.flatnonzero(ballots.any(axis=1)))[:_MOST_VOTERS]
    if not len(voters):
        return Verdicts(activities, ballots, np.full(len(candidates), np.inf))
    distances = candidates.distances(voters)
    nearest = distances.min(axis=0)
    vouching = np.minimum(1, _LONGEST_VOUCHED * length[voters, None] / length) ** 2
    vouching *= np.where(candidates.lull[voters, None] == candidates.lull, 1, 1e-3)
    votes = (np.exp((nearest - distances) / _REACH) * vouching).T @ ballots[voters]
    # A lull is an empty room until answers show otherwise, and all the more so far from any answer.
    emptiness = -np.log(candidates.presence) * np.exp(4 * nearest.clip(max=5))
    votes[:, 0] += _EMPTY_VOTE * emptiness * (1 + votes.sum(axis=1))
    votes[:, 0] *= _NOTHING_WEIGHT
    return Verdicts(activities, votes / votes.sum(axis=1, keepdims=True), nearest)
