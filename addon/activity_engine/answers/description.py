"""What a vision model saw at a key moment. It becomes an answer once it has a place in the tree."""

from typing import Annotated

import msgspec

LEAST_CONFIDENCE = 0.8


class Description(msgspec.Struct, frozen=True):
    """Any text will do: it is cleaned and shortened where it is used. The action `nothing` means just that."""

    action: str
    objects: tuple[str, ...] = ()
    location: str = ""
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1.0
    before: str = ""
    after: str = ""

    @property
    def is_usable(self) -> bool:
        return self.confidence >= LEAST_CONFIDENCE and any(map(str.isalpha, self.action))
