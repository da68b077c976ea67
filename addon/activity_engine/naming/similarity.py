"""S, the similarity of two activities, on the scale that λ assumes."""

from collections import Counter

import numpy as np

from ..answers.description import Description, Sighting
from .draft import Draft
from .encoder import Encoder, unit
from .likeness import by_target
from .weights import SIMILARITY

# Small models' cosines run far below the paper's: unscaled, λ = 0.4 would merge nothing.
_COSINES = 0.00, 0.25, 0.58, 0.85, 1.00
_SCALED = 0.00, 0.60, 0.70, 0.80, 1.00
_MOST_ACROSS_ZONES = 0.5


def similarities(draft: Draft, encoder: Encoder) -> np.ndarray:
    """Between the draft's leaves: in six dimensions once a language model has expanded them all, else in three."""
    leaves, known = draft.leaves(), draft.examples()
    examples = [known.get(leaf.id) or [Sighting(0, Description(leaf.name))] for leaf in leaves]
    zones = [Counter(one.zone for one in some).most_common(1)[0][0] for some in examples]
    zones_now = np.array([draft.tree.resolve(zone or "") for zone in zones])
    same_zone = zones_now == zones_now[:, None]

    def centres(texts: list[list[str]]) -> np.ndarray:
        starts = np.cumsum([0, *map(len, texts[:-1])])
        return unit(np.add.reduceat(encoder.vectors([text for some in texts for text in some]), starts))

    def cosines(vectors: np.ndarray) -> np.ndarray:
        return np.asarray(vectors @ vectors.T).clip(0)

    if all(leaf.facets for leaf in leaves):
        parts = {name: cosines(encoder.vectors([leaf.facets[name] for leaf in leaves])) for name in SIMILARITY}
    else:
        deeds = centres([[one.description.deed for one in some] for some in examples])
        things = centres([[one.description.things for one in some] for some in examples])
        target = by_target(encoder, deeds) ** 3  # Surer of an activity than of one description.
        parts = {"action": cosines(deeds) * target, "objects": cosines(things) * target, "location": same_zone}
    mean = np.average(list(parts.values()), axis=0, weights=[SIMILARITY[name] for name in parts])
    return np.asarray(np.minimum(np.interp(mean, _COSINES, _SCALED), np.where(same_zone, 1, _MOST_ACROSS_ZONES)))
