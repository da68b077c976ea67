"""An entity's history as spans of use, and its features."""

import numpy as np

from ..recording import StateLog
from .profiles import Evidence, Profile
from .spans import Spans

GRACE = 15.0
"""Seconds for which a sensor that drops out is taken to be as it was."""

_LONGEST_AGE = 3 * 3600.0


class Track:
    def __init__(self, profile: Profile, log: StateLog) -> None:
        self.profile, self.log = profile, log
        # A dropout counts from its first missing state, and only if it outlasts the grace.
        log = log[log.known | np.append(True, log.known[:-1])] if len(log) else log
        held = log.t + np.where(log.known, 0, GRACE)
        lasting = log.known | (held < np.append(log.t[1:], np.inf))
        log, self._t = log[lasting], held[lasting]
        self._numbers = log.numbers
        states = profile.uses(log)
        self.uses = [self._spans(state) for state in states]
        self.online = self._spans(log.known)
        self.signs = self._signs(np.array(states), log.known)

    def features(self, ticks: np.ndarray, windows: np.ndarray) -> list[np.ndarray]:
        edges = ticks - np.append(0, windows)[:, None]
        features = []
        for use in self.uses:
            covered, count, idle = use.covered(edges), use.count(edges), use.since(ticks)
            features += [idle == 0, log_age(idle), log_age(use.age(ticks))]
            features += [*np.sqrt((covered[0] - covered[1:]).clip(0) / windows[:, None])]
            features += [*np.log1p(count[0] - count[1:])]
        if self.profile.threshold is not None:
            levels = self.level(edges)
            features += [np.isnan(levels[0]), levels[0], *np.nan_to_num(levels[0] - levels[1:])]
        return features

    def level(self, t: np.ndarray) -> np.ndarray:
        """A numeric entity's value, on a scale that suits watts as well as degrees."""
        return np.asarray(np.arcsinh(np.append(np.nan, self._numbers)[np.searchsorted(self._t, t, "right")]))

    def _spans(self, holds: np.ndarray) -> Spans:
        edges = np.append(self._t, np.inf)[np.flatnonzero(np.diff(holds, prepend=False, append=False))]
        return Spans(edges[::2], edges[1::2])

    def _signs(self, states: np.ndarray, known: np.ndarray) -> Spans:
        if self.profile.evidence is Evidence.WHILE_ON:
            return self.uses[0]
        # Coming back online is not someone opening a door.
        changed = np.diff(states).any(axis=0) & known[1:] & known[:-1]
        instants = self._t[1:][changed & (self.profile.evidence is Evidence.ON_CHANGE)]
        return Spans(instants, instants)


def log_age(seconds: np.ndarray) -> np.ndarray:
    return np.asarray(np.log1p(np.minimum(seconds, _LONGEST_AGE) / 5))
