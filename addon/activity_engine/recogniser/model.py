"""All that has been learned about one room."""

from typing import NamedTuple

import msgspec
import numpy as np

from ..answers import NOTHING, Label
from ..features import Layout, Observer
from .ensemble import Ensemble, Inputs, Scale, normalised
from .familiarity import Familiarity

_ANSWERS_TO_TRUST = 3


class Reliability(msgspec.Struct):
    """How many usable answers an activity has, and its F1 on held-out visits once there are enough."""

    answers: int = 0
    score: float | None = None
    confused_with: str | None = None

    @classmethod
    def together(cls, parts: dict[str, "Reliability"]) -> "Reliability":
        """That of a group. Its score is its parts' mean, which understates it: mixing them up is no longer wrong."""
        scored = [(part.score, part.answers) for part in parts.values() if part.score is not None]
        score = round(sum(one * count for one, count in scored) / sum(n for _, n in scored), 2) if scored else None
        twins = (part.confused_with for part in parts.values() if part.confused_with not in (None, *parts))
        return cls(sum(part.answers for part in parts.values()), score, next(twins, None))

    @property
    def answers_needed(self) -> int:
        return max(0, _ANSWERS_TO_TRUST - self.answers)


class Beliefs(NamedTuple):
    """Probabilities, a row per tick."""

    zones: np.ndarray
    activities: np.ndarray
    familiar_or_not: np.ndarray


class Recogniser(msgspec.Struct, eq=False):
    scales: dict[str, Scale]
    zones: Ensemble
    activities: Ensemble
    repertoire: np.ndarray
    """Zones by activities: how much more, or less, often the activity happens there than in the room."""
    companions: list[list[int]]
    """For each activity, those that answers have seen going on at the same time."""
    patience: np.ndarray
    """For each activity, the seconds that it can go on without any sign of a person."""
    proof: float
    """How large a lead, summed over ticks, it takes for another activity to take over."""
    familiarity: Familiarity

    def believe(self, observer: Observer, ticks: np.ndarray, quiet: np.ndarray) -> Beliefs:
        """The zone first, then that zone's activities. `quiet` is the time since the last sign of a person."""
        inputs = Inputs.of(observer.features(ticks), self.scales)
        zones, activities = self.zones.probabilities(inputs), self.activities.probabilities(inputs)
        activities = normalised(activities * (zones @ self.repertoire + 1e-3))
        lapsed = activities * (quiet[:, None] > self.patience)
        activities -= lapsed
        activities[:, self.activities.classes.index(NOTHING)] += lapsed.sum(axis=1)
        # With no expert left to vote, the moment is unfamiliar too.
        strange = self.familiarity.is_strange(observer, inputs, ticks) | ~activities.any(axis=1)
        return Beliefs(zones, activities, np.column_stack([~strange, strange]))


class RoomModel(msgspec.Struct, eq=False):
    layout: Layout
    recogniser: Recogniser | None = None
    reliability: dict[str, Reliability] = {}
    unusable_answers: int = 0
    """Those about times for which no sensor data is stored."""
    marks: list[tuple[Label, float]] = []
    """The answers that it learned from, each with the share of it that was recognised when it was held out."""
    adaptations: dict[str, np.ndarray] = {}
    """For each sound that answers have corrected, the weights that take the place of its threshold."""

    @property
    def ids(self) -> set[str]:
        """The zones and activities that it can report."""
        ensembles = [self.recogniser.zones, self.recogniser.activities] if self.recogniser else []
        return {id for ensemble in ensembles for id in ensemble.classes} - {NOTHING}

    def beats(self, newer: "RoomModel") -> bool:
        """Whether it does better on the held-out answers that both know, by more than a standard error.

        It never holds back what a person has said or changed since, a new activity, or other sensors.
        """
        ours, theirs = dict(self.marks), dict(newer.marks)
        alike = (self.layout.sensors, self.ids) == (newer.layout.sensors, newer.ids)
        if not alike or not ours or not ours.keys() <= theirs.keys():
            return False
        lead = np.array([mark - theirs[label] for label, mark in ours.items()])
        by_model = all(label.by_model for label in theirs.keys() - ours.keys())
        return by_model and bool(lead.mean() > lead.std() / np.sqrt(len(lead)))
