"""What the user has told the engine, and what it has told them: settings, the tree, answers and episodes."""

from collections.abc import Iterable
from typing import TypeVar

import msgspec
from msgspec.structs import astuple

from ..answers import Label
from ..episodes import Episode
from ..tree import Kind, Node, Tree
from .database import Database

T = TypeVar("T")


class Records:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def fact(self, name: str, kind: type[T], default: T) -> T:
        row = self._sql.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
        return msgspec.json.decode(row[0], type=kind) if row else default

    def set_fact(self, name: str, value: object) -> None:
        self._sql.execute(
            "INSERT INTO facts VALUES (?, ?) "
            "ON CONFLICT DO UPDATE SET json = excluded.json WHERE json <> excluded.json",
            (name, msgspec.json.encode(value).decode()),
        )

    def tree(self) -> Tree:
        rows = self._sql.execute("SELECT id, room, kind, name, merged_into FROM nodes ORDER BY rowid")
        return Tree(Node(id, room, Kind(kind), name, merged_into) for id, room, kind, name, merged_into in rows)

    def save_tree(self, tree: Tree) -> None:
        self._sql.executemany(
            "INSERT INTO nodes VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET room = excluded.room, name = excluded.name, merged_into = excluded.merged_into",
            map(astuple, tree.nodes.values()),
        )

    def labels(self, room: str) -> list[Label]:
        query = "SELECT start, end, zone, activity FROM answers WHERE room = ? ORDER BY start, rowid"
        return [Label(*row) for row in self._sql.execute(query, (room,))]

    def add_labels(self, labels: Iterable[tuple[str, Label]]) -> None:
        """Answering the same span again corrects it. Answers given together stand side by side."""
        rows = [(room, *astuple(label)) for room, label in dict.fromkeys(labels)]
        self._sql.executemany("DELETE FROM answers WHERE (room, start, end) = (?, ?, ?)", [row[:3] for row in rows])
        self._sql.executemany("INSERT INTO answers VALUES (?, ?, ?, ?, ?)", rows)

    def move_room(self, old: str, new: str) -> None:
        tree = self.tree()
        tree.move_room(old, new)
        self.save_tree(tree)
        for table in ("answers", "episodes"):
            self._sql.execute(f"UPDATE {table} SET room = ? WHERE room = ?", (new, old))

    def add_episodes(self, episodes: Iterable[Episode]) -> None:
        self._sql.executemany("INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?, ?)", map(astuple, episodes))
