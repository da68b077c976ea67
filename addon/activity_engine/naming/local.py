"""All that consolidating does with the local embedding model. Import it only to use it: it is heavy."""

from .draft import Draft
from .encoder import encoder_for
from .grouping import Grouping
from .placing import place_locally
from .similarity import similarities

_LANGUAGE_SAMPLE = 300


def consolidate(draft: Draft) -> None:
    """Place every description that is still waiting, then put new activities in their groups."""
    encoder = encoder_for(one.description.gist for one in draft.sightings[:_LANGUAGE_SAMPLE])
    place_locally(draft, encoder)
    if len(draft.leaves()) > 1:
        Grouping(draft, similarities(draft, encoder)).complete()
