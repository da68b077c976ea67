"""Every change that can be made to a tree."""

import secrets
from copy import copy

from sensor_bridge.errors import InputError

from ..answers import NOTHING, Answer, Label
from ..recording import clean_name, name_key
from .node import Kind, Node, Origin
from .shape import Shape

MOST_TYPED = 200  # Of each kind in a room. Each becomes entities, and a class to learn.


class Tree(Shape):
    def label(self, answer: Answer) -> Label:
        """A person's answer with ids for its names. A name that is new in its room becomes a node."""
        zone = self._typed(answer.room, Kind.ZONE, answer.zone)
        if name_key(answer.activity) == NOTHING:
            return Label(answer.start, answer.end, zone, NOTHING)
        return Label(answer.start, answer.end, zone, self._typed(answer.room, Kind.ACTIVITY, answer.activity))

    def add(self, room: str, kind: Kind, name: str, origin: Origin, key: str = "") -> Node:
        """The room's node with this key, else the one with this name, else a new one."""
        keyed = next((node.id for node in self.of(room, kind) if key and node.key == key), None)
        id = keyed or self.find(room, kind, name) or secrets.token_hex(8)
        node = self.nodes.setdefault(id, Node(id, room, kind, name, origin=origin))
        node.key = node.key or key
        return node

    def graft(self, before: Shape, grown: Shape) -> bool:
        """Take on what a copy has gained, keeping any edits made here meanwhile. False if the two conflict."""
        new = [node for id, node in grown.nodes.items() if id not in before.nodes]
        gone = any(id not in self.nodes or self.nodes[id].room != node.room for id, node in before.nodes.items())
        if gone or any(self.find(node.room, node.kind, node.name) for node in new):
            return False
        for id, node in grown.nodes.items():
            kept = self.nodes.setdefault(id, node)
            kept.parent, kept.facets, kept.key = node.parent, node.facets, kept.key or node.key
        return True

    def set_granularity(self, granularity: float) -> None:
        """Form the groups that λ reaches, and offer what is then shown. What was offered before stays so."""
        for node in self.nodes.values():
            node.formed = node.level is not None and node.level <= granularity
        for node in self.nodes.values():
            if (node.pinned or not node.is_group) and (shown := self._shown(node.id)):
                shown.offered_at = granularity if shown.offered_at is None else min(shown.offered_at, granularity)

    def at(self, granularity: float) -> "Tree":
        """A copy, as it would be at another λ."""
        tree = Tree(map(copy, self.nodes.values()))
        tree.set_granularity(granularity)
        return tree

    def rename(self, id: str, name: str) -> None:
        node, name = self._get(id), clean_name(name)
        if name_key(name) in ("", NOTHING):
            raise InputError(f"a name cannot be empty or {NOTHING!r}")
        if self.find(node.room, node.kind, name) not in (None, id):
            raise InputError(f"{node.room} already has the {node.kind} {name!r}; choose another name, or merge them")
        node.name, node.pinned = name, True

    def merge(self, id: str, into: str) -> None:
        node, target = self._get(self.resolve(id)), self._get(self.resolve(into))
        if (node.room, node.kind) != (target.room, target.kind):
            raise InputError(f"{node.name!r} and {target.name!r} are not of the same room and kind")
        if node is target:
            raise InputError(f"{self.nodes[id].name!r} and {self.nodes[into].name!r} are already one")
        if node in self._lineage(target.id):
            raise InputError(f"{target.name!r} is part of {node.name!r}; merge them the other way round")
        node.merged_into, target.pinned = target.id, True

    def split(self, id: str) -> None:
        """Undo a merge. Where there is none, keep a group's parts apart, or an activity out of its group."""
        node = self._get(id)
        merged = [node] if node.merged_into else [one for one in self.nodes.values() if one.merged_into == id]
        parts = merged or self.children(id) or ([node] if node.parent else [])
        if not parts:
            raise InputError(f"{node.name!r} is neither merged nor grouped; answer its moments again to divide it")
        for part in parts:
            part.pinned = True
        for part in merged:
            part.merged_into = None

    def hide(self, id: str, hidden: bool = True) -> None:
        self._get(id).hidden = hidden

    def delete(self, id: str) -> dict[str, str | None]:
        """Remove a node with all that goes by its name. Gives each removed id, and the id that inherits its answers."""
        node = self._get(id)
        if node.merged_into:
            gone: dict[str, str | None] = {id: node.merged_into}
        else:
            gone = dict.fromkeys(one for one in self.nodes if self._goes_with(one, node))
        removed = {id: self.nodes.pop(id) for id in gone}
        for one in self.nodes.values():
            while one.parent in removed:
                one.parent = removed[one.parent].parent
            if one.merged_into in gone:
                one.merged_into = gone[one.merged_into]
        return gone

    def move_room(self, old: str, new: str) -> None:
        """Take a room's nodes to its new id, merging any with a namesake that is there already."""
        for node in [node for node in self.nodes.values() if node.room == old]:
            node.room, node.merged_into = new, node.merged_into or self.find(new, node.kind, node.name)

    def _goes_with(self, id: str, deleted: Node) -> bool:
        """What a person has set apart within a group outlives the group."""
        return next((node for node in self._lineage(id) if node is deleted or node.pinned), None) is deleted

    def _get(self, id: str) -> Node:
        if id not in self.nodes:
            raise InputError(f"there is no zone or activity with the id {id[:40]!r}")
        return self.nodes[id]

    def _typed(self, room: str, kind: Kind, name: str) -> str | None:
        if not name:
            return None
        node = self.add(room, kind, name, Origin.PERSON)
        if not node.pinned and sum(one.pinned for one in self.of(room, kind)) >= MOST_TYPED:
            raise InputError(f"{room} would be over the limit of {MOST_TYPED} {kind} names; reuse or delete some")
        node.pinned = True
        return node.id
