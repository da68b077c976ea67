"""A model's answers: stored as descriptions, and given a zone and an activity later."""

from collections.abc import Iterable, Sequence

import msgspec

from ..answers.description import Description, Sighting
from .database import Database

_NOTHING_SEEN = Description("", confidence=0)


class Descriptions:
    def __init__(self, database: Database) -> None:
        self._database, self._sql = database, database.sql

    def add(self, room: str, start: float, end: float, descriptions: Sequence[Description]) -> None:
        """A span is described once. With no usable description it counts as "can't tell", and is not asked again."""
        span = room, round(start, 3), round(end, 3)
        query = "SELECT 1 FROM answers WHERE (room, start, end) = (?, ?, ?) AND description IS NOT NULL"
        usable = [one for one in map(Description.tidied, descriptions) if one.is_usable]
        with self._database.transaction():
            if not self._sql.execute(query, span).fetchone():
                self._sql.executemany(
                    "INSERT INTO answers (room, start, end, description, waiting) VALUES (?, ?, ?, ?, ?)",
                    [(*span, msgspec.json.encode(one).decode(), bool(usable)) for one in usable or [_NOTHING_SEEN]],
                )

    def waiting_rooms(self) -> list[str]:
        return [room for (room,) in self._sql.execute("SELECT DISTINCT room FROM answers WHERE waiting")]

    def of(self, room: str) -> list[Sighting]:
        query = (
            "SELECT id, description, zone, activity, waiting FROM answers "
            "WHERE room = ? AND description IS NOT NULL ORDER BY id"
        )
        return [
            Sighting(id, msgspec.json.decode(json, type=Description), zone, activity, bool(waiting))
            for id, json, zone, activity, waiting in self._sql.execute(query, (room,))
        ]

    def place(self, sightings: Iterable[Sighting]) -> None:
        self._sql.executemany(
            "UPDATE answers SET zone = ?, activity = ?, waiting = 0 WHERE id = ? AND waiting",
            [(one.zone, one.activity, one.id) for one in sightings if not one.waiting],
        )
