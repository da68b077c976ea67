"""Whether a moment is like any that an answer describes."""

from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from ..features import Observer
from ..moments import PAUSE
from ..moments.embedding import squared_distances, squared_lengths
from .ensemble import Inputs
from .examples import UNKNOWN, Examples

_MOST_KEPT = 400
_MOMENT = 10.0
_DRIFT = 3.0
_MARGIN = 1.5


class Experience(msgspec.Struct, eq=False, dict=True):
    """A fast sensor's answered moments, and how far from the nearest a moment may lie."""

    known: np.ndarray
    limit: float

    @classmethod
    def of(cls, features: np.ndarray, ticks: np.ndarray, answer: np.ndarray) -> Self | None:
        """The limit is the lesser of how far answers lie from each other, and how far a room drifts in seconds."""
        rows = np.random.default_rng(0).permutation(np.flatnonzero(answer != UNKNOWN))[:_MOST_KEPT]
        if not len(rows):
            return None
        known, answer = features[rows], answer[rows]
        apart = np.where(answer[:, None] == answer, np.inf, squared_distances(known, known)).min(axis=1)
        order = np.argsort(ticks)
        later = order[np.searchsorted(ticks[order], ticks + _MOMENT).clip(max=len(ticks) - 1)]
        soon = (ticks[later] - ticks >= _MOMENT) & (ticks[later] - ticks < 3 * _MOMENT)
        drift = ((features - features[later]) ** 2).sum(axis=1)[soon] if soon.any() else np.array([np.inf])
        limit = min(_MARGIN * np.quantile(apart, 0.9, method="lower"), _DRIFT * np.quantile(drift, 0.5, method="lower"))
        return cls(known, float(limit) + 1)

    def strangeness(self, features: np.ndarray) -> np.ndarray:
        return np.asarray(squared_distances(features, self.known, self._lengths).min(axis=1) / self.limit)

    @cached_property
    def _lengths(self) -> np.ndarray:
        return squared_lengths(self.known)


class Familiarity(msgspec.Struct, eq=False):
    sensors: dict[str, Experience]
    unexplained: list[str]
    """The entities that no answer has seen in use."""

    @classmethod
    def of(cls, observer: Observer, examples: Examples, inputs: Inputs) -> Self:
        sensors = {}
        for id in observer.layout.modalities:
            rows = inputs.present[id] & ~examples.empty
            if experience := Experience.of(inputs.scaled[id][rows], examples.ticks[rows], examples.answer[rows]):
                sensors[id] = experience
        ticks = examples.ticks[examples.answered]
        telling = [track for track in observer.tracks if track.profile.is_telling]
        return cls(sensors, [track.profile.id for track in telling if track.signs.since(ticks).min() > PAUSE])

    def is_strange(self, observer: Observer, inputs: Inputs, ticks: np.ndarray) -> np.ndarray:
        """Fast sensors decide by their mean. Without them, a moment is strange if only unexplained things are used."""
        if observer.layout.is_fast:
            excess = [inputs.present[id] * (one.strangeness(inputs.scaled[id]) - 1) for id, one in self.sensors.items()]
            return np.asarray(sum(excess, np.zeros(len(ticks))) > 0)
        return np.asarray(observer.entity_signs(self.unexplained).since(ticks) > observer.quiet(ticks) + PAUSE)
