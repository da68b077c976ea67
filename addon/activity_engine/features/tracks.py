"""An entity's history as spans of use, and its features."""

import numpy as np

from ..recording import StateLog
from .profiles import Evidence, Profile
from .spans import Spans

GRACE = 15.0
"""Seconds for which a sensor that drops out is taken to be as it was."""

NO_STATES = StateLog.of([], [])
_LONGEST_AGE = 3 * 3600.0


class Track:
    def __init__(self, profile: Profile, log: StateLog) -> None:
        self.profile, self.log = profile, log
        self._held = held = _through_dropouts(log)
        self.online = self._spans(held.known)
        states = profile.uses(held)
        self.uses = [self._spans(state) for state in states]
        self.signs = Spans.union([])
        if profile.evidence is Evidence.WHILE_ON:
            self.signs = self.uses[0]
        elif profile.evidence is Evidence.ON_CHANGE:
            # Coming back online is not someone opening a door.
            self.signs = Spans.at(held.t[1:][np.diff(states).any(axis=0) & held.known[1:] & held.known[:-1]])
        elif profile.evidence is Evidence.ON_PRESS:
            known = held[held.known]
            self.signs = Spans.at(known.t[1:][known.words[1:] != known.words[:-1]])
            self.uses = [self.signs]

    def features(self, ticks: np.ndarray, windows: np.ndarray) -> list[np.ndarray]:
        edges = ticks - np.append(0, windows)[:, None]
        features = []
        for use in self.uses:
            covered, count, idle = use.covered(edges), use.count(edges), use.since(ticks)
            features += [idle == 0, log_age(idle), log_age(use.age(ticks))]
            features += [*np.sqrt((covered[0] - covered[1:]).clip(0) / windows[:, None])]
            features += [*np.log1p(count[0] - count[1:])]
        if self.profile.threshold is not None:
            # This scale suits watts as well as degrees.
            levels = np.arcsinh(np.append(np.nan, self._held.numbers)[np.searchsorted(self._held.t, edges, "right")])
            features += [np.isnan(levels[0]), levels[0], *np.nan_to_num(levels[0] - levels[1:])]
        return features

    def _spans(self, holds: np.ndarray) -> Spans:
        edges = np.append(self._held.t, np.inf)[np.flatnonzero(np.diff(holds, prepend=False, append=False))]
        return Spans(edges[::2], edges[1::2])


def log_age(seconds: np.ndarray) -> np.ndarray:
    return np.asarray(np.log1p(np.minimum(seconds, _LONGEST_AGE) / 5))


def _through_dropouts(log: StateLog) -> StateLog:
    """A dropout counts only once it has outlasted the grace."""
    log = log[log.known | np.append(True, log.known)[:-1]]
    t = log.t + np.where(log.known, 0, GRACE)
    return StateLog(t, log.numbers, log.words)[log.known | (t < np.append(log.t, np.inf)[1:])]
