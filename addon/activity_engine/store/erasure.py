"""Takes a room's past out of the database, and then out of the file itself."""

import sqlite3

import numpy as np

from sensor_bridge.errors import InputError

from ..features import VISIT_GAP, Spans
from ..privacy import EVERYWHERE, may_sense
from ..recording import Sensor
from .database import Database

_MINUTE = 60
_KEPT = {"blanks"}
_TRIMMED = {"answers", "episodes"}  # What they say is still true of the part that is not forgotten.

_IN_ROOM = ":room IN ('', room)"
_ERASE_SENSOR = (
    "DELETE FROM signals WHERE sensor = :id AND start > :start - 60 AND start < :end",
    # The state that held at the end goes on from there, and the one before the start holds no longer.
    """INSERT OR IGNORE INTO states SELECT entity, :end, value FROM states WHERE entity = :id AND t < :end
       AND EXISTS (SELECT 1 FROM watches WHERE entity = :id AND start < :end AND end > :end) ORDER BY t DESC LIMIT 1""",
    "DELETE FROM states WHERE entity = :id AND t >= :start AND t < :end",
    "INSERT INTO states SELECT entity, :start, NULL FROM states WHERE entity = :id AND t < :start LIMIT 1",
    "DELETE FROM watches WHERE entity = :id AND start >= :start AND end <= :end",
    "UPDATE watches SET start = :end WHERE entity = :id AND start >= :start AND start < :end",
)


class Erasure:
    """Of one span in one room, or everywhere. Any table with a room, a start and an end is covered as it stands."""

    def __init__(self, database: Database, room: str, start: float, end: float) -> None:
        self._sql, self._room = database.sql, room
        self._span = {"room": room, "start": start, "end": end}

    def reach(self, sensors: list[Sensor]) -> dict[str, Spans]:
        """What goes of each sensor. Of a wearable, only the visits that it may have spent in the room.

        A sensor that the home no longer has may have been anywhere.
        """
        whole = Spans(np.array([self._span["start"]], float), np.array([self._span["end"]], float))
        concerned = [sensor for sensor in sensors if may_sense(sensor, self._room)]
        stored = {id for (id,) in self._sql.execute("SELECT entity FROM watches UNION SELECT sensor FROM signals")}
        own = [sensor.id for sensor in concerned if not sensor.roams or self._room == EVERYWHERE]
        roaming = {sensor.id: self._visits(own) & whole for sensor in concerned if sensor.id not in own}
        return dict.fromkeys([*own, *(stored - {sensor.id for sensor in sensors})], whole) | roaming

    def erase_history(self, sensors: dict[str, Spans]) -> None:
        for id, spans in sensors.items():
            for start, end in zip(spans.start.tolist(), spans.end.tolist(), strict=True):
                for statement in _ERASE_SENSOR:
                    self._sql.execute(statement, {"id": id, "start": start, "end": end})

    def erase_records(self) -> None:
        # A description may tell of any of its clip's frames, so none of it can stay.
        described = f"{_IN_ROOM} AND description IS NOT NULL AND start < :end AND end >= :start"
        self._sql.execute(f"DELETE FROM answers WHERE {described}", self._span)
        for table in self._tables("room", "start", "end"):
            overlaps = f"{_IN_ROOM} AND start < :end AND coalesce(end, :end) >= :start"
            if table in _TRIMMED:
                self._sql.execute(f"UPDATE {table} SET end = :start WHERE {overlaps} AND start < :start", self._span)
                overlaps += " AND start >= :start"
                self._sql.execute(f"UPDATE {table} SET start = :end WHERE {overlaps} AND end > :end", self._span)
            self._sql.execute(f"DELETE FROM {table} WHERE {overlaps}", self._span)

    def erase_names(self) -> None:
        """All else that is filed under the room."""
        for table in self._tables("room"):
            self._sql.execute(f"DELETE FROM {table} WHERE {_IN_ROOM}", self._span)

    @staticmethod
    def scrub(database: Database) -> None:
        """Deleted rows linger in free pages and in the journal, until both are written anew."""
        try:
            database.rewrite()
        except sqlite3.DatabaseError as error:
            raise InputError(f"it is forgotten, but traces may be left in the file ({error}); try again") from error

    def _tables(self, *columns: str) -> list[str]:
        query = (
            "SELECT t.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table' "
            f"AND c.name IN ({', '.join('?' * len(columns))}) GROUP BY t.name HAVING count(*) = {len(columns)}"
        )
        return [name for (name,) in self._sql.execute(query, columns) if name not in _KEPT]

    def _visits(self, sensors: list[str]) -> Spans:
        taught = "SELECT start, end FROM episodes WHERE room = ?1 UNION SELECT start, end FROM answers WHERE room = ?1"
        sensed = (
            f"SELECT start, start + {_MINUTE} FROM signals WHERE sensor = ?1 "
            "UNION SELECT t, t FROM states WHERE entity = ?1 AND value = 'on'"
        )
        rows = self._sql.execute(taught, (self._room,)).fetchall()
        rows += [row for id in sensors for row in self._sql.execute(sensed, (id,))]
        start, end = np.array(rows, float).reshape(-1, 2).T
        return Spans.merged(start - _MINUTE, end + _MINUTE, VISIT_GAP)
