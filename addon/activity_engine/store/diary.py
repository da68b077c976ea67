"""What the panel tells of the past: unfamiliar time, corrections, and how much is stored."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from ..answers import NOTHING, Label
from .database import Database

_OLDEST = """
    SELECT min(t) FROM (
        SELECT (SELECT min(t) FROM states WHERE states.entity = watches.entity) AS t FROM watches
        UNION SELECT min(start) FROM signals)"""


class Stretch(NamedTuple):
    room: str
    start: float
    end: float


class Inventory(msgspec.Struct):
    oldest: float | None
    entities: int
    signal_minutes: int
    answers: int
    episodes: int


class Diary:
    def __init__(self, database: Database) -> None:
        self._database, self._sql = database, database.sql

    def add_unfamiliar(self, stretches: Iterable[Stretch]) -> None:
        with self._database.transaction():
            self._sql.executemany("INSERT INTO unfamiliar VALUES (?, ?, ?)", stretches)

    def unfamiliar(self, start: float, end: float) -> list[Stretch]:
        rows = self._sql.execute("SELECT * FROM unfamiliar WHERE end > ? AND start < ?", (start, end))
        return [Stretch(*row) for row in rows]

    def seconds(self, room: str, since: float) -> tuple[float, float]:
        """How long the room has been unfamiliar, and how long recognised."""
        total = "SELECT total(end - max(start, :since)) FROM {} WHERE end > :since AND room = :room"
        query = f"SELECT ({total.format('unfamiliar')}), ({total.format('episodes')})"
        unfamiliar, recognised = self._sql.execute(query, {"room": room, "since": since}).fetchone()
        return unfamiliar, recognised

    def correct(self, episode: str, label: Label) -> None:
        if label.activity in (None, NOTHING):
            self._sql.execute("DELETE FROM episodes WHERE id = ?", (episode,))
        else:
            query = "UPDATE episodes SET activity = ?, zone = ? WHERE id = ?"
            self._sql.execute(query, (label.activity, label.zone, episode))

    def inventory(self) -> Inventory:
        counts = (f"SELECT count(*) FROM {table}" for table in ("signals", "answers", "episodes"))
        queries = [_OLDEST, "SELECT count(DISTINCT entity) FROM watches", *counts]
        with self._database.transaction():
            return Inventory(*(self._sql.execute(query).fetchone()[0] for query in queries))
