"""Gives descriptions their zone and activity with no language model. What has a place keeps it."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, compress, zip_longest

import numpy as np

from ..answers import NOTHING
from ..answers.description import Description
from ..tree import Kind
from .clusters import Wording, find_activities, find_zones
from .draft import Draft
from .encoder import Encoder

_BATCH = 600  # Both of new descriptions and of examples, since comparing them takes the square in memory.
_LEAST_SHARE = 0.25
_NAME_CANDIDATES = 20
_COST_OF_A_WORD = 0.04
_NOT_ACTIVITIES = ("nobody is there", "the room is empty", "walks through the room", "passing by on the way out")
_SURELY_IDLE = 0.5


def place_locally(draft: Draft, encoder: Encoder) -> None:
    draft.place({one: (None, NOTHING) for one in draft.waiting() if _is_idle(one, encoder)})
    while batch := draft.waiting()[:_BATCH]:
        _place_batch(draft, encoder, batch)


def _place_batch(draft: Draft, encoder: Encoder, batch: list[Description]) -> None:
    examples = [one for one in chain(*zip_longest(*draft.examples().values())) if one][:_BATCH]
    seen = [one.description for one in examples] + batch
    wording = Wording(encoder, seen)

    def new_zone(members: list[Description]) -> str | None:
        return draft.node(Kind.ZONE, _place_name(members, encoder))

    def new_activity(members: list[Description]) -> str | None:
        return draft.node(Kind.ACTIVITY, _typical(members, encoder).action)

    zones = _identify(find_zones(wording), seen, [one.zone for one in examples], new_zone)
    clusters = find_activities(wording, np.array([zone or "" for zone in zones]))
    activities = _identify(clusters, seen, [one.activity for one in examples], new_activity)
    draft.place(dict(zip(seen, zip(zones, activities, strict=True), strict=True)))


def _identify(
    clusters: np.ndarray,
    seen: Sequence[Description],
    known: list[str | None],
    add: Callable[[list[Description]], str | None],
) -> list[str | None]:
    """An id for each description, of which the first have theirs. A cluster with few of any node's is a new node."""
    ids: dict[int, str | None] = {}
    sizes = Counter(known)
    for (cluster, id), count in Counter(zip(clusters, known, strict=False)).most_common():
        if id and count >= _LEAST_SHARE * sizes[id]:
            ids.setdefault(cluster, id)
    fresh = clusters[len(known) :]
    for cluster in dict.fromkeys(fresh):
        if cluster not in ids:
            ids[cluster] = add(list(compress(seen, clusters == cluster)))
    return known + [ids[cluster] for cluster in fresh]


def _is_idle(description: Description, encoder: Encoder) -> bool:
    vectors = encoder.vectors([description.deed, *_NOT_ACTIVITIES])
    return description.action.casefold() == NOTHING or bool((vectors[1:] @ vectors[0]).max() >= _SURELY_IDLE)


def _typical(members: list[Description], encoder: Encoder) -> Description:
    vectors = encoder.vectors([one.deed for one in members])
    return members[_plainest([one.action for one in members], vectors @ vectors.mean(0))]


def _place_name(members: list[Description], encoder: Encoder) -> str:
    """The end of some location, which leaves out words like "in front of the"."""
    locations = [one.location for one in members if one.location][:_NAME_CANDIDATES]
    if not locations:
        return ""
    ends = sorted({" ".join(one.split()[-length:]) for one in locations for length in (1, 2, 3)})
    return ends[_plainest(ends, encoder.vectors(ends) @ encoder.vectors(locations).mean(0))]


def _plainest(texts: Sequence[str], typicality: np.ndarray) -> int:
    return int(np.argmax(typicality - _COST_OF_A_WORD * np.array([len(text.split()) for text in texts])))
