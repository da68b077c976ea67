"""Finds the zones and activities among a room's descriptions, by their wording alone."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from ..answers.description import Description
from .encoder import Encoder, unit
from .likeness import by_sentence, by_target, by_words, centred, cosines, pooled
from .weights import MATCH

_SAME_ZONE, _SAME_PLACE, _SAME_ACTIVITY = 0.45, 0.45, 0.25
_WEAK_LINK = 0.3  # A description with no closer neighbour than this mostly keeps to itself.


class Wording:
    """A room's descriptions, compared."""

    def __init__(self, encoder: Encoder, seen: Sequence[Description]) -> None:
        actions, things, locations = columns(seen)
        deeds = [one.deed for one in seen]
        self.action = by_sentence(encoder, deeds)
        self.target = by_target(encoder, encoder.vectors(deeds))
        self.objects = by_sentence(encoder, things)
        self.location = by_words(encoder, (1, locations))
        self.where = by_words(encoder, (0.2, actions), (0.2, things), (1, locations))
        self.what = (self.action + by_words(encoder, (1, actions), (1.5, things), (0.5, locations))) / 2


def columns(seen: Sequence[Description]) -> tuple[list[str], list[str], list[str]]:
    return [one.action for one in seen], [one.things for one in seen], [one.location for one in seen]


def find_zones(wording: Wording) -> np.ndarray:
    """A zone is what places and deeds have in common, so walk between descriptions by each in turn.

    "Basin" leads to "vanity" because teeth are brushed at both, and brushing to shaving because both are at the
    vanity. Descriptions whose walks end alike share a zone (alternating diffusion: Lederman and Talmon, 2018).
    """
    by_place, by_deed = _steps(centred(wording.where)), _steps(centred(wording.what))
    ends = np.linalg.matrix_power((by_place @ by_deed + by_deed @ by_place) / 2, 3)
    ends = unit(ends - ends.mean(0))
    zones = _reassigned(cut(ends @ ends.T, _SAME_ZONE), centred((wording.where + wording.what) / 2))
    # Walks find differences even where there is only one place.
    return np.asarray(cut(pooled(wording.location, zones), _SAME_PLACE)[zones])


def find_activities(wording: Wording, zones: np.ndarray) -> np.ndarray:
    """Only descriptions in one zone are compared, so their locations match in full and add nothing to the order."""
    action, objects = MATCH["action"], MATCH["objects"]
    matches = centred((action * wording.action + objects * wording.objects) / (action + objects) * wording.target)
    activities = np.zeros(len(zones), int)
    for zone in np.unique(zones):
        match = matches[np.ix_(zones == zone, zones == zone)]
        steps = _steps(match)
        smoothed = centred(cosines(steps @ match @ steps.T), 0.7)
        activities[zones == zone] = activities.max() + 1 + _reassigned(cut(smoothed, _SAME_ACTIVITY), match)
    return activities


def cut(likeness: np.ndarray, least: float, method: str = "average") -> np.ndarray:
    """Each item's cluster, numbered from 0."""
    if len(likeness) < 2:
        return np.zeros(len(likeness), int)
    distances = squareform((1 - likeness).clip(0), checks=False)
    return np.asarray(fcluster(linkage(distances, method), 1 - least, "distance") - 1)


def _steps(likeness: np.ndarray) -> np.ndarray:
    """The chances of a step from each description to each. Common wordings are kept from drawing all the walks."""
    links = likeness.clip(0) ** 2
    np.fill_diagonal(links, _WEAK_LINK**2)
    links /= np.sqrt(links.sum(1))
    return np.asarray(links / links.sum(1, keepdims=True))


def _reassigned(clusters: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    """Each item goes to the nearest centre, where its own is reckoned without it."""
    members = np.eye(clusters.max() + 1, dtype=likeness.dtype)[clusters]
    sums = likeness @ members - members
    squares = (members * (sums + 1)).sum(0) - members * (2 * sums + 1)
    nearness = sums / np.sqrt(squares.clip(1e-6))
    nearness[(members > 0) & (members.sum(0) == 1)] = _WEAK_LINK
    return np.unique(nearness.argmax(1), return_inverse=True)[1]
