"""What the user has told the engine, and what it has told them: settings, the tree, answers and episodes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import TypeVar

import msgspec
from msgspec.structs import astuple

from sensor_bridge.errors import InputError

from ..answers.answer import Label, standing
from ..episodes import Episode
from ..settings import Settings
from ..tree import Node, Tree
from .database import Database

T = TypeVar("T")

_SPAN = "(room, start, end) = (?, ?, ?)"
_TYPED = f"{_SPAN} AND description IS NULL"


class Records:
    def __init__(self, database: Database) -> None:
        self._database, self._sql = database, database.sql

    def fact(self, name: str, kind: type[T], default: T) -> T:
        row = self._sql.execute("SELECT json FROM facts WHERE name = ?", (name,)).fetchone()
        return msgspec.json.decode(row[0], type=kind) if row else default

    def set_fact(self, name: str, value: object) -> None:
        self._sql.execute(
            "INSERT INTO facts VALUES (?, ?) "
            "ON CONFLICT DO UPDATE SET json = excluded.json WHERE json <> excluded.json",
            (name, msgspec.json.encode(value).decode()),
        )

    def revision(self) -> int:
        """Rises with each change of settings, answers or names. Only a restore lowers it."""
        return self.fact("revision", int, 0)

    def tree(self) -> Tree:
        rows = self._sql.execute("SELECT json FROM nodes ORDER BY rowid")
        return Tree(msgspec.json.decode(json, type=Node) for (json,) in rows)

    def save_tree(self, tree: Tree) -> None:
        """Also brings it to the home's λ."""
        tree.set_granularity(self.fact("settings", Settings, Settings()).granularity)
        self._sql.executemany(
            "INSERT INTO nodes VALUES (?, ?, ?) "
            "ON CONFLICT DO UPDATE SET room = excluded.room, json = excluded.json WHERE json <> excluded.json",
            [(id, node.room, msgspec.json.encode(node).decode()) for id, node in tree.nodes.items()],
        )
        self.set_fact("revision", self.revision() + 1)

    @contextmanager
    def editing_tree(self) -> Iterator[Tree]:
        with self._database.transaction():
            tree = self.tree()
            yield tree
            self.save_tree(tree)

    def delete_node(self, id: str) -> None:
        """Its episodes go with it. Its moments become "can't tell", so that they are not asked about again."""
        with self.editing_tree() as tree:
            for gone, heir in tree.delete(id).items():
                self._sql.execute("DELETE FROM nodes WHERE id = ?", (gone,))
                if heir is None:
                    self._sql.execute("DELETE FROM episodes WHERE activity = ?", (gone,))
                for table, column in product(("answers", "episodes"), ("zone", "activity")):
                    self._sql.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (heir, gone))

    def labels(self, room: str) -> list[Label]:
        """The answers that stand: a person's latest for each span, and a model's where no person has said."""
        query = (
            "SELECT start, end, zone, activity, description IS NOT NULL FROM answers "
            "WHERE room = ? AND NOT corrections ORDER BY start, rowid"
        )
        rows = self._sql.execute(query, (room,))
        return standing([Label(start, end, zone, activity, bool(seen)) for start, end, zone, activity, seen in rows])

    def add_labels(self, labels: Iterable[tuple[str, Label]]) -> None:
        """A person's. Answering the same span again corrects it. Answers given together stand side by side."""
        spans = defaultdict(list)
        for room, label in dict.fromkeys(labels):
            spans[room, label.start, label.end].append((label.zone, label.activity))
        for span, said in spans.items():
            query = f"SELECT zone, activity FROM answers WHERE {_TYPED} AND NOT corrections"
            if set(self._sql.execute(query, span)) != set(said):
                self._sql.execute(f"UPDATE answers SET corrections = corrections + 1 WHERE {_TYPED}", span)
                self._sql.executemany(
                    "INSERT INTO answers (room, start, end, zone, activity) VALUES (?, ?, ?, ?, ?)",
                    [(*span, *one) for one in said],
                )

    def withdraw(self, room: str, start: float, end: float) -> None:
        """Take back a span's latest answer, so that the one before it stands. A model's is the last to go."""
        span = room, round(start, 3), round(end, 3)
        with self._database.transaction():
            if self._sql.execute(f"DELETE FROM answers WHERE {_TYPED} AND NOT corrections", span).rowcount:
                self._sql.execute(f"UPDATE answers SET corrections = corrections - 1 WHERE {_TYPED}", span)
            elif not self._sql.execute(f"DELETE FROM answers WHERE {_SPAN}", span).rowcount:
                raise InputError(f"{room} has no answer with that start and end")
            self.set_fact("revision", self.revision() + 1)

    def move_room(self, old: str, new: str) -> None:
        with self.editing_tree() as tree:
            tree.move_room(old, new)
        for table in ("answers", "episodes", "unfamiliar", "blanks"):
            self._sql.execute(f"UPDATE {table} SET room = ? WHERE room = ?", (new, old))

    def add_episodes(self, episodes: Iterable[Episode]) -> None:
        self._sql.executemany("INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?, ?)", map(astuple, episodes))
