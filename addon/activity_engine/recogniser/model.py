"""All that has been learned about one room."""

from typing import NamedTuple

import msgspec
import numpy as np

from ..answers import NOTHING
from ..features import Blocks, Layout
from .ensemble import Ensemble, Inputs, Scale, normalised
from .familiarity import Familiarity, strangeness

ANSWERS_TO_TRUST = 3


class Reliability(msgspec.Struct):
    """How many usable answers an activity has, and its F1 on held-out visits if any could be held out."""

    answers: int = 0
    score: float | None = None
    confused_with: str | None = None

    @property
    def answers_needed(self) -> int:
        return max(0, ANSWERS_TO_TRUST - self.answers)


class Beliefs(NamedTuple):
    zones: np.ndarray
    activities: np.ndarray
    strangeness: np.ndarray


class Recogniser(msgspec.Struct, eq=False):
    scales: dict[str, Scale]
    zones: Ensemble
    activities: Ensemble
    repertoire: np.ndarray
    """Zones by activities: how much more, or less, often the activity happens there than in the room."""
    patience: np.ndarray
    """For each activity, the seconds that it can go on without any sign of a person."""
    familiar: list[Familiarity]

    def believe(self, blocks: Blocks, quiet: np.ndarray) -> Beliefs:
        """The zone first, then that zone's activities. `quiet` is the time since the last sign of a person."""
        inputs = Inputs.of(blocks, self.scales)
        zones = self.zones.probabilities(inputs)
        activities = self.activities.probabilities(inputs)
        if self.zones.classes:
            activities = normalised(activities * (zones @ self.repertoire + 1e-3))
        lapsed = activities * (quiet[:, None] > self.patience)
        activities -= lapsed
        activities[:, self.activities.classes.index(NOTHING)] += lapsed.sum(axis=1)
        return Beliefs(zones, activities, strangeness(self.familiar, inputs))


class RoomModel(msgspec.Struct, eq=False):
    layout: Layout
    recogniser: Recogniser | None = None
    reliability: dict[str, Reliability] = {}
