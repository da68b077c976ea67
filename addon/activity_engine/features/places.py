"""Where rooms are unknown, entities that come into use together are taken to share one."""

from collections import Counter

import numpy as np

from sensor_bridge.frames import Modality

from ..recording import Sensor
from .entities import follow
from .history import History
from .profiling import profile_room
from .spans import Spans

_TOGETHER = 10.0
_CLEAR_DIVISION = 0.3  # The modularity above which a network is usually said to have communities.


def find_places(history: History) -> dict[str, str]:
    """A room for each entity that has none: that of its group's others, or a new one. Empty if groups are unclear."""
    entities = [one for one in history.sensors if one.modality is Modality.STATE and not one.is_robot]
    if all(one.room for one in entities):
        return {}
    profiles = profile_room(entities, history, has_fast_sensors=False)
    onsets = [track.signs.start for track in follow(profiles, history).current().tracks]
    groups = [[entities[index] for index in group] for group in _communities(_links(onsets))]
    if not groups:
        return {}
    places = {one.id: name for group, name in zip(groups, _names(groups), strict=True) for one in group}
    # An entity that never shows a person, such as a thermometer, goes with those that are named like it.
    for entity in entities:
        namesake = max((one for group in groups for one in group), key=lambda one: len({*one.words} & {*entity.words}))
        places.setdefault(entity.id, places[namesake.id])
    return {one.id: places[one.id] for one in entities if not one.room}


def _links(onsets: list[np.ndarray]) -> np.ndarray:
    """How often each entity came into use just after each other, beyond what chance gives."""
    every = np.concatenate(onsets)
    owner = np.repeat(np.arange(len(onsets)), list(map(len, onsets)))

    def following(delay: float) -> np.ndarray:
        after = (Spans.at(times).since(every - delay) <= _TOGETHER for times in onsets)
        return np.array([np.bincount(owner[soon], minlength=len(onsets)) for soon in after])

    # Two people in two rooms are as active a minute later, but someone who passes through a room is gone.
    links = (following(0) - following(6 * _TOGETHER)).clip(0)
    links = (links + links.T) * (1 - np.eye(len(onsets)))
    # Or the busiest entities, over a desk or a bed, would each make a room of their own.
    degree = links.sum(axis=0).clip(1)
    return np.asarray(links / np.outer(degree, degree) ** 0.75)


def _communities(links: np.ndarray) -> list[list[int]]:
    """Greedy modularity (Clauset, Newman and Moore, 2004), largest first. Entities with no link are left out."""
    share = links / max(links.sum(), 1)
    gain = share - np.outer(share.sum(axis=0), share.sum(axis=0))
    member = np.eye(len(links))[links.any(axis=0)]
    while len(member) > 1 and (between := np.triu(member @ gain @ member.T, 1)).max() > 0:
        one, other = np.unravel_index(between.argmax(), between.shape)
        member[one] += member[other]
        member = np.delete(member, other, axis=0)
    if np.trace(member @ gain @ member.T) < _CLEAR_DIVISION:
        return []
    return sorted((np.flatnonzero(row).tolist() for row in member), key=len, reverse=True)


def _names(groups: list[list[Sensor]]) -> list[str]:
    """The room that most of a group is in, or else the first word of most of its ids, or else a number."""
    taken, names = {one.room for group in groups for one in group}, []
    for group in groups:
        rooms = Counter(one.room for one in group if one.room)
        word, uses = Counter(one.words[0] for one in group).most_common(1)[0]
        offers = [word] * (uses > len(group) / 2) + [f"place {number + 1}" for number in range(len(taken) + 1)]
        names.append(rooms.most_common(1)[0][0] if rooms else next(name for name in offers if name not in taken))
        taken.add(names[-1])
    return names
