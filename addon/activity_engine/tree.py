"""The activity tree: each room's zones and activities, under ids that outlive their names."""

import secrets
from collections.abc import Iterable
from enum import StrEnum

import msgspec

from sensor_bridge.errors import InputError

from .answers import NOTHING, Answer, Label
from .recording import clean_name, name_key


class Kind(StrEnum):
    ZONE = "zone"
    ACTIVITY = "activity"


class Node(msgspec.Struct):
    id: str
    room: str
    kind: Kind
    name: str
    merged_into: str | None = None


class Tree:
    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes = {node.id: node for node in nodes}

    def of(self, room: str, kind: Kind) -> list[Node]:
        return [node for node in self.nodes.values() if node.room == room and node.kind is kind]

    def label(self, answer: Answer) -> Label:
        """The answer with ids for its names. A name that is new in its room becomes a node."""
        zone = self._find_or_add(answer.room, Kind.ZONE, answer.zone)
        if name_key(answer.activity) == NOTHING:
            return Label(answer.start, answer.end, zone, NOTHING)
        return Label(answer.start, answer.end, zone, self._find_or_add(answer.room, Kind.ACTIVITY, answer.activity))

    def resolve(self, id: str) -> str:
        """The node that stands for this one, after any merges."""
        while (node := self.nodes.get(id)) and node.merged_into:
            id = node.merged_into
        return id

    def resolve_label(self, label: Label) -> Label:
        zone, activity = (id and self.resolve(id) for id in (label.zone, label.activity))
        return Label(label.start, label.end, zone, activity)

    def name(self, id: str | None) -> str:
        return self.nodes[self.resolve(id)].name if id else ""

    def lit_by(self, *ids: str | None) -> list[str]:
        """Every node that is on while these are recognised."""
        recognised = {self.resolve(id) for id in ids if id}
        return [id for id in self.nodes if self.resolve(id) in recognised]

    def rename(self, id: str, name: str) -> None:
        node, name = self._get(id), clean_name(name)
        if name_key(name) in ("", NOTHING):
            raise InputError(f"a name cannot be empty or {NOTHING!r}")
        if self._find(node.room, node.kind, name) not in (None, id):
            raise InputError(f"{node.room} already has the {node.kind} {name!r}; choose another name, or merge them")
        node.name = name

    def merge(self, id: str, into: str) -> None:
        node, target = self._get(self.resolve(id)), self._get(self.resolve(into))
        if (node.room, node.kind) != (target.room, target.kind):
            raise InputError(f"{node.name!r} and {target.name!r} are not of the same room and kind")
        if node is target:
            raise InputError(f"{self.nodes[id].name!r} and {self.nodes[into].name!r} are already one")
        node.merged_into = target.id

    def move_room(self, old: str, new: str) -> None:
        """Take a room's nodes to its new id, merging any with a namesake that is there already."""
        for node in [node for node in self.nodes.values() if node.room == old]:
            node.room, node.merged_into = new, node.merged_into or self._find(new, node.kind, node.name)

    def _get(self, id: str) -> Node:
        if id not in self.nodes:
            raise InputError(f"there is no zone or activity with the id {id[:40]!r}")
        return self.nodes[id]

    def _find(self, room: str, kind: Kind, name: str) -> str | None:
        key = name_key(name)
        return next((node.id for node in self.of(room, kind) if name_key(node.name) == key), None)

    def _find_or_add(self, room: str, kind: Kind, name: str) -> str | None:
        if not name:
            return None
        id = self._find(room, kind, name) or secrets.token_hex(8)
        self.nodes.setdefault(id, Node(id, room, kind, name))
        return id
