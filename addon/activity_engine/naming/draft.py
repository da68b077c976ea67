"""A room's part of the tree, and its descriptions, while they are being worked on."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain, count

from ..answers import NOTHING
from ..answers.description import Description, Sighting, tidy
from ..recording import name_key
from ..tree import Kind, Node, Origin, Tree

Places = dict[Description, tuple[str | None, str | None]]
"""The ids of each one's zone and activity."""

_LONGEST_NAME = 60
_EXAMPLES_EACH = 24


@dataclass
class Draft:
    room: str
    tree: Tree
    sightings: list[Sighting]

    def waiting(self) -> list[Description]:
        """The wordings that need a place, each once. Those that were met before go where they went then."""
        known = {one.description.gist: one for one in self.sightings if one.activity}
        for one in self.sightings:
            if one.waiting and name_key(as_name(one.description.action)) == NOTHING:
                one.activity, one.waiting = NOTHING, False
            elif one.waiting and (twin := known.get(one.description.gist)):
                one.zone, one.activity, one.waiting = twin.zone, twin.activity, False
        return list({one.description.gist: one.description for one in self.sightings if one.waiting}.values())

    def examples(self) -> dict[str, list[Sighting]]:
        """Each activity's first wordings. They stand for it, so that its meaning does not drift."""
        found = defaultdict[str, dict[str, Sighting]](dict)
        for one in self.sightings:
            if one.activity in self.tree.nodes and len(found[one.activity]) < _EXAMPLES_EACH:
                found[one.activity].setdefault(one.description.gist, one)
        return {id: list(some.values()) for id, some in found.items()}

    def leaves(self) -> list[Node]:
        """The activities that λ may group."""
        activities = self.tree.of(self.room, Kind.ACTIVITY)
        return [node for node in activities if node.origin is Origin.VISION and not node.is_group]

    def node(self, kind: Kind, name: str) -> str | None:
        """The id of the zone or activity with this name, which is added if it is new."""
        name = as_name(name)
        if (key := name_key(name)) == NOTHING:
            return NOTHING if kind is Kind.ACTIVITY else None
        if not name:
            return None
        if (id := self.tree.find(self.room, kind, name)) and self.tree.nodes[id].is_group:
            name = self.free_name(name)  # A group is more than any one thing that was seen.
        return self.tree.add(self.room, kind, name, Origin.VISION, key).id

    def free_name(self, name: str) -> str:
        """This name, numbered if an activity has it."""
        numbered = chain([name], (f"{name} {number}" for number in count(2)))
        return next(one for one in numbered if not self.tree.find(self.room, Kind.ACTIVITY, one))

    def place(self, places: Places) -> None:
        by_gist = {description.gist: place for description, place in places.items()}
        for one in self.sightings:
            if one.waiting and (place := by_gist.get(one.description.gist)):
                (one.zone, one.activity), one.waiting = place, False


def as_name(text: str) -> str:
    name = tidy(text, _LONGEST_NAME).strip(" .,;:")
    return name[:1].upper() + name[1:]
