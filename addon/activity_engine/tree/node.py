"""A zone, an activity, or a group of activities."""

from enum import StrEnum

import msgspec


class Kind(StrEnum):
    ZONE = "zone"
    ACTIVITY = "activity"


class Origin(StrEnum):
    PERSON = "person"
    VISION = "vision"
    SOUND = "sound"


class Node(msgspec.Struct):
    id: str
    room: str
    kind: Kind
    name: str
    merged_into: str | None = None
    origin: Origin = Origin.PERSON
    key: str = ""
    """What a source with names of its own knows it by, whatever it is renamed to."""
    parent: str | None = None
    level: float | None = None
    """For a group, the least λ at which its members are one."""
    formed: bool = False
    """Whether it is a group whose level the home's λ reaches."""
    offered_at: float | None = None
    """The least λ at which it has been offered as an entity."""
    pinned: bool = False
    """A person has named, merged or split it, so λ never shows it as part of a group."""
    hidden: bool = False
    facets: dict[str, str] = {}
    """What a language model says of the activity, along each dimension of similarity."""

    @property
    def is_group(self) -> bool:
        return self.level is not None
