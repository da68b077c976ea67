"""What a tree says: what is on, what it is called, and what is offered.

Ids that the tree lacks are tolerated, since a model may outlive a deleted activity for a moment.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

import msgspec

from ..answers import Label
from ..recording import name_key
from .node import Kind, Node

_key = lru_cache(4096)(name_key)


class Shape:
    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes = {node.id: node for node in nodes}

    def of(self, room: str, kind: Kind) -> list[Node]:
        return [node for node in self.nodes.values() if node.room == room and node.kind is kind]

    def offered(self, room: str, kind: Kind) -> list[Node]:
        """Those that are entities: all that any λ so far has shown, unless a person hid them."""
        return [node for node in self.of(room, kind) if node.offered_at is not None and not node.hidden]

    def current(self, room: str, kind: Kind) -> list[Node]:
        """Those that can be named as what is going on, at the present λ."""
        nodes = self.of(room, kind)
        shown = {self.shown(node.id) for node in nodes if node.pinned or not node.is_group}
        return [node for node in nodes if node.id in shown]

    def find(self, room: str, kind: Kind, name: str) -> str | None:
        key = _key(name)
        return next((node.id for node in self.of(room, kind) if _key(node.name) == key), None)

    def children(self, id: str) -> list[Node]:
        return [node for node in self.nodes.values() if node.parent == id]

    def ancestors(self, node: Node) -> Iterator[Node]:
        """The groups that it is in, smallest first."""
        while node.parent:
            yield (node := self.nodes[node.parent])

    def members(self, id: str) -> list[str]:
        """What a recogniser may report that turns this node on."""
        node = self.nodes[id]
        learned = (one.id for one in self.of(node.room, node.kind) if not one.merged_into)
        links = self._links()
        return [one for one in learned if id in _reach(links, [one])]

    def resolve(self, id: str) -> str:
        """The node that stands for this one, after any merges. It is what a recogniser learns."""
        while (node := self.nodes.get(id)) and node.merged_into:
            id = node.merged_into
        return id

    def resolve_label(self, label: Label) -> Label:
        zone, activity = (id and self.resolve(id) for id in (label.zone, label.activity))
        return msgspec.structs.replace(label, zone=zone, activity=activity)

    def shown(self, id: str | None) -> str | None:
        """The node that is reported when this one is recognised, at the present λ. None if that is hidden or gone."""
        node = self._shown(id)
        return node.id if node and not node.hidden else None

    def name(self, id: str | None) -> str:
        """The name at the present λ."""
        return node.name if (node := self._shown(id)) else ""

    def lit_by(self, *ids: str | None) -> list[str]:
        """Every node that is on while these are recognised: they, their groups, and all that is merged with those."""
        lit = _reach(self._links(), filter(None, ids))
        return [id for id in self.nodes if id in lit]

    def _shown(self, id: str | None) -> Node | None:
        lineage = self._lineage(id)
        merged = {node.merged_into for node in self.nodes.values()} if len(lineage) > 1 else set()
        shown = None
        for node in lineage:
            # Groups that a person merged are one at any λ.
            if shown is None or node.formed or node.id in merged:
                shown = node
            if shown.pinned:
                break
        return shown

    def _lineage(self, id: str | None) -> list[Node]:
        """The node and its groups, smallest first, each after any merges."""
        lineage: dict[str, Node] = {}
        while id and (node := self.nodes.get(self.resolve(id))) and node.id not in lineage:
            lineage[node.id], id = node, node.parent
        return list(lineage.values())

    def _links(self) -> dict[str, list[str]]:
        """The nodes that each one turns on directly."""
        links = defaultdict(list)
        for node in self.nodes.values():
            if node.parent:
                links[node.id].append(node.parent)
            if node.merged_into:
                links[node.id].append(node.merged_into)
                links[node.merged_into].append(node.id)
        return links


def _reach(links: dict[str, list[str]], ids: Iterable[str]) -> set[str]:
    reached, waiting = set(), list(ids)
    while waiting:
        if (id := waiting.pop()) not in reached:
            reached.add(id)
            waiting += links.get(id, [])
    return reached
