"""Whether a moment is like any that an answer describes."""

from typing import Self

import msgspec
import numpy as np

from ..features import Evidence, Observer, Spans
from ..moments import PAUSE, squared_distances
from .ensemble import Inputs

_MOST_KEPT = 400
_FEWEST_ANSWERS = 2
_MARGIN = 1.5


class Experience(msgspec.Struct, eq=False):
    """A fast sensor's answered moments, and how far from the nearest a moment may lie."""

    known: np.ndarray
    limit: float

    @classmethod
    def of(cls, features: np.ndarray, answer: np.ndarray) -> Self | None:
        """The limit comes from how far each answer lies from all the others."""
        rows = np.random.default_rng(0).permutation(len(features))[:_MOST_KEPT]
        known, answer = features[rows], answer[rows]
        if len(set(answer)) < _FEWEST_ANSWERS:
            return None
        apart = np.where(answer[:, None] == answer, np.inf, squared_distances(known, known)).min(axis=1)
        return cls(known, _MARGIN * float(np.quantile(apart, 0.9)) + 1)

    def strangeness(self, features: np.ndarray) -> np.ndarray:
        return np.asarray(squared_distances(features, self.known).min(axis=1) / self.limit)


class Familiarity(msgspec.Struct, eq=False):
    sensors: dict[str, Experience]
    unexplained: list[str]
    """The entities that no answer has seen in use."""

    @classmethod
    def of(cls, observer: Observer, inputs: Inputs, ticks: np.ndarray, answer: np.ndarray) -> Self:
        """From the answered ticks, and the answer of each."""
        sensors = {
            id: experience
            for id in observer.layout.modalities
            if (experience := Experience.of(inputs.scaled[id][inputs.present[id]], answer[inputs.present[id]]))
        }
        telling = [track for track in observer.tracks if track.profile.evidence is not Evidence.NEVER]
        return cls(sensors, [track.profile.id for track in telling if track.signs.since(ticks).min() > PAUSE])

    def is_strange(self, observer: Observer, inputs: Inputs, ticks: np.ndarray) -> np.ndarray:
        """Fast sensors decide by their mean. Without them, a moment is strange if only unexplained things are used."""
        if observer.layout.is_fast:
            excess = [inputs.present[id] * (one.strangeness(inputs.scaled[id]) - 1) for id, one in self.sensors.items()]
            return np.asarray(sum(excess, np.zeros(len(ticks))) > 0)
        explained = Spans.union(track.signs for track in observer.tracks if track.profile.id not in self.unexplained)
        return np.asarray(explained.since(ticks) > observer.signs().since(ticks) + PAUSE)
