"""The nodes of a room's tree that stand for sounds."""

from collections.abc import Iterable

from ..features.sounds import KEYS
from ..tree import Kind, Origin, Tree


class SoundNames:
    def __init__(self, room: str) -> None:
        self._room = room
        self.ids: dict[str, str] = {}
        """What is reported for each sound. An activity that a person gave a sound's name is that sound."""
        self.wanted: set[str] = set()
        """The sounds that have been heard, and are not yet tied to a node."""
        self._tied: set[str] = set()

    def follow(self, tree: Tree) -> "SoundNames":
        tied = {node.key: node.id for node in tree.of(self._room, Kind.ACTIVITY) if node.key in KEYS}
        found = {key: tied.get(key) or tree.find(self._room, Kind.ACTIVITY, key) for key in KEYS}
        self.ids = {key: tree.resolve(id) for key, id in found.items() if id}
        self._tied = set(tied)
        self.wanted -= self._tied
        return self

    def report(self, heard: list[str]) -> list[str]:
        self.wanted |= set(heard) - self._tied
        return [self.ids[key] for key in heard if key in self.ids]


def add_sounds(tree: Tree, room: str, keys: Iterable[str] = KEYS) -> None:
    for key in keys:
        tree.add(room, Kind.ACTIVITY, key, Origin.SOUND, key)
