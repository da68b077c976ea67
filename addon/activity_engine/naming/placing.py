"""Gives descriptions their zone and activity with no language model. What has a place keeps it."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, compress, zip_longest

import numpy as np

from ..answers import NOTHING
from ..answers.description import Description, Sighting
from ..tree import Kind
from .clusters import Wording, columns, find_activities, find_zones
from .draft import Draft, Places
from .encoder import Encoder
from .likeness import by_words
from .weights import MATCH

_BATCH, _MOST_EXAMPLES = 400, 600  # Comparing descriptions takes their square in memory.
_NEAR_TWIN, _NEAR_PLACE = 0.8, 0.3
_LEAST_SHARE = 0.25
_NAME_CANDIDATES = 20
_ACTIVITY_WORD, _PLACE_WORD = 0.04, 0.12  # What each word of a name must add to how typical it is.
# The least cosine with each, for a description without objects and with.
_IDLE = {"no person is visible": (0.4, 0.4), "just passing through": (0.4, 0.6), "the room is empty": (0.6, 0.6)}


def place_locally(draft: Draft, encoder: Encoder) -> None:
    while batch := draft.waiting()[:_BATCH]:
        examples = [one for one in chain(*zip_longest(*draft.examples().values())) if one][:_MOST_EXAMPLES]
        twins = _near_twins(encoder, [one.description for one in examples], batch)
        novel = [one for one in batch if one not in twins]
        places: Places = {one.description: (one.zone, one.activity) for one in examples}
        places |= dict.fromkeys(_idle(encoder, novel), (None, NOTHING))
        if rest := [one for one in novel if one not in places]:
            places |= _clustered(draft, encoder, examples, rest)
        draft.place({one: places[twins.get(one, one)] for one in batch})


def _near_twins(encoder: Encoder, known: list[Description], batch: list[Description]) -> dict[Description, Description]:
    """For those that all but repeat an earlier description, that one.

    Following it is far cheaper than clustering, and keeps a much repeated wording from seeming an activity of its own.
    """
    seen = known + batch
    parts = [by_words(encoder, (1, texts)) for texts in columns(seen)]
    # The same deed in another place belongs to another zone.
    match = np.average(parts, axis=0, weights=list(MATCH.values())) * (parts[-1] >= _NEAR_PLACE)
    twins = {}
    for index in range(max(1, len(known)), len(seen)):
        if match[index, nearest := int(match[index, :index].argmax())] >= _NEAR_TWIN:
            twins[seen[index]], match[:, index] = seen[nearest], 0
    return twins


def _idle(encoder: Encoder, seen: list[Description]) -> list[Description]:
    """Those that show an empty room, or somebody passing through."""
    probes = encoder.vectors(list(_IDLE))

    def is_idle(one: Description, deed: np.ndarray) -> bool:
        least = np.array([cosines[bool(one.objects)] for cosines in _IDLE.values()])
        # The deed's vector is needed anyway, and spares most actions a look of their own.
        return any(probes @ deed >= least * 0.6) and any(probes @ encoder.vectors([one.action])[0] >= least)

    deeds = zip(seen, encoder.vectors([one.deed for one in seen]), strict=True)
    return [one for one, deed in deeds if is_idle(one, deed)]


def _clustered(draft: Draft, encoder: Encoder, examples: list[Sighting], batch: list[Description]) -> Places:
    seen = [one.description for one in examples] + batch
    wording = Wording(encoder, seen)

    def new_zone(members: list[Description]) -> str | None:
        return draft.node(Kind.ZONE, _place_name(members, encoder))

    def new_activity(members: list[Description]) -> str | None:
        return draft.node(Kind.ACTIVITY, _typical(members, encoder).action)

    zones = _identify(find_zones(wording), seen, [one.zone for one in examples], new_zone, exclusive=True)
    clusters = find_activities(wording, np.array([zone or "" for zone in zones]))
    activities = _identify(clusters, seen, [one.activity for one in examples], new_activity, exclusive=False)
    return dict(zip(seen, zip(zones, activities, strict=True), strict=True))


def _identify(
    clusters: np.ndarray,
    seen: Sequence[Description],
    known: list[str | None],
    add: Callable[[list[Description]], str | None],
    *,
    exclusive: bool,
) -> list[str | None]:
    """An id for each description, of which the first have theirs. A cluster with few of any node's is a new node.

    If `exclusive`, a node goes on in one cluster only, so that two places once taken for one do not stay so.
    """
    ids: dict[int, str | None] = {}
    sizes = Counter(known)
    for (cluster, id), count in Counter(zip(clusters, known, strict=False)).most_common():
        if id and count >= _LEAST_SHARE * sizes[id] and not (exclusive and id in ids.values()):
            ids.setdefault(cluster, id)
    fresh = clusters[len(known) :]
    for cluster in dict.fromkeys(fresh):
        if cluster not in ids:
            ids[cluster] = add(list(compress(seen, clusters == cluster)))
    return known + [ids[cluster] for cluster in fresh]


def _typical(members: list[Description], encoder: Encoder) -> Description:
    vectors = encoder.vectors([one.deed for one in members])
    return members[_plainest([one.action for one in members], vectors @ vectors.mean(0), _ACTIVITY_WORD)]


def _place_name(members: list[Description], encoder: Encoder) -> str:
    """The end of some location, which leaves out words like "in front of the"."""
    locations = [one.location for one in members if one.location][:_NAME_CANDIDATES]
    if not locations:
        return ""
    ends = sorted({" ".join(one.split()[-length:]) for one in locations for length in (1, 2, 3)})
    return ends[_plainest(ends, encoder.vectors(ends) @ encoder.vectors(locations).mean(0), _PLACE_WORD)]


def _plainest(texts: Sequence[str], typicality: np.ndarray, word_cost: float) -> int:
    return int(np.argmax(typicality - word_cost * np.array([len(text.split()) for text in texts])))
