"""An entity's history as spans of use."""

from typing import Self

import numpy as np

from ..recording import StateLog
from .profiles import Evidence, Profile
from .spans import Spans

GRACE = 15.0
"""Seconds for which a sensor that drops out is taken to be as it was."""

NO_STATES = StateLog.of([], [])
_NEVER = Spans.union([])
_LONGEST_AGE = 3 * 3600.0


class Track:
    def __init__(self, profile: Profile, log: StateLog) -> None:
        self.profile, self.log = profile, log
        self._held = held = _through_dropouts(log)
        self.online = self._spans(held.known)
        states = profile.uses(held)
        self.uses = [self._spans(state) for state in states]
        self.signs = _NEVER
        if profile.evidence is Evidence.WHILE_ON:
            self.signs = self.uses[0]
        elif profile.evidence is Evidence.ON_CHANGE:
            # Coming back online is not someone opening a door.
            self.signs = Spans.at(held.t[1:][np.diff(states).any(axis=0) & held.known[1:] & held.known[:-1]])
        elif profile.evidence is Evidence.ON_PRESS:
            known = held[held.known]
            self.signs = Spans.at(known.t[1:][known.words[1:] != known.words[:-1]])
            self.uses = [self.signs]

    def same_spans(self, other: Self) -> bool:
        """Most new states, such as a meter's next reading, begin and end nothing."""
        if self is other:
            return True
        ours, theirs = ([one.online, one.signs, *one.uses] for one in (self, other))
        return all(map(Spans.same_as, ours, theirs))

    def levels(self, t: np.ndarray) -> np.ndarray:
        return np.concatenate([[np.nan], self._held.numbers]).take(self._held.t.searchsorted(t, "right"))

    def _spans(self, holds: np.ndarray) -> Spans:
        padded = np.concatenate([[False], holds, [False]])
        edges = np.concatenate([self._held.t, [np.inf]])[padded[1:] != padded[:-1]]
        return Spans(edges[::2].copy(), edges[1::2].copy())


def log_age(seconds: np.ndarray) -> np.ndarray:
    return np.asarray(np.log1p(np.minimum(seconds, _LONGEST_AGE) / 5))


def _through_dropouts(log: StateLog) -> StateLog:
    """A dropout counts only once it has outlasted the grace."""
    if log.known.all():
        return log
    log = log[log.known | np.append(True, log.known)[:-1]]
    t = log.t + np.where(log.known, 0, GRACE)
    return StateLog(t, log.numbers, log.words)[log.known | (t < np.append(log.t, np.inf)[1:])]
