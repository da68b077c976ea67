"""The spans of which nothing may be stored, whether it arrives live, late or in an import."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from math import inf

import numpy as np

from ..features import History, Spans
from ..privacy import EVERYWHERE, Privacy, censor, may_sense
from ..recording import WHOLE_HOME, Sensor
from .database import Database

_PAUSED, _UNUSED, _FORGOTTEN = "paused", "unused", "forgotten"


class Blanks:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def privacy(self, sensors: Iterable[Sensor]) -> Privacy:
        rows = self._sql.execute("SELECT reason, room, sensor FROM blanks WHERE end = ?", (inf,)).fetchall()
        unused = {sensor for reason, _, sensor in rows if reason == _UNUSED}
        paused = frozenset(room for reason, room, _ in rows if reason == _PAUSED)
        return Privacy(paused, {sensor.id: sensor for sensor in sensors if sensor.id in unused})

    def pause(self, room: str, sensors: Iterable[Sensor], now: float) -> None:
        """Its sensors are named too, in case they are later given another room."""
        self.resume(room, now)
        self._add((_PAUSED, room, id, now, inf) for id in ["", *(s.id for s in sensors if may_sense(s, room))])

    def resume(self, room: str, now: float) -> None:
        self._sql.execute("UPDATE blanks SET end = ? WHERE (reason, room, end) = (?, ?, ?)", (now, _PAUSED, room, inf))

    def switch(self, used: Mapping[str, bool], now: float) -> None:
        close = "UPDATE blanks SET end = ? WHERE (reason, sensor, end) = (?, ?, ?)"
        self._sql.executemany(close, [(now, _UNUSED, id, inf) for id in used])
        self._add((_UNUSED, EVERYWHERE, id, now, inf) for id, on in used.items() if not on)

    def forget(self, room: str, start: float, end: float, sensors: Mapping[str, Spans]) -> None:
        self._add([(_FORGOTTEN, room, "", start, end)])
        for id, spans in sensors.items():
            self._add((_FORGOTTEN, room, id, *span) for span in zip(spans.start, spans.end, strict=True))

    def forgotten(self) -> list[tuple[str, float, float]]:
        query = "SELECT room, start, end FROM blanks WHERE (reason, sensor) = (?, '') ORDER BY rowid DESC"
        return self._sql.execute(query, (_FORGOTTEN,)).fetchall()

    def censor(self, history: History, sensors: Callable[[], Iterable[Sensor]]) -> History:
        """`sensors` gives the home's, whose rooms count rather than those that the history names."""
        times = [*(log.t for log in history.states.values()), *(one.t for one in history.signals.values())]
        firsts = [t[0] for t in times if len(t)]
        query = "SELECT room, sensor, start, end FROM blanks WHERE end > ?"
        if not (rows := self._sql.execute(query, (float(min(firsts, default=inf)),)).fetchall()):
            return history
        spans = defaultdict(list)
        for room, sensor, *span in rows:
            spans[sensor or (room,)].append(span)
        rooms = {s.id: s.room or WHOLE_HOME for s in (*history.sensors, *sensors()) if not s.roams}
        own = {id: spans[id] + spans[EVERYWHERE,] + spans[rooms.get(id),] for id in (*history.states, *history.signals)}
        return censor(history, {id: Spans.merged(*np.array(found).T) for id, found in own.items() if found})

    def _add(self, rows: Iterable[tuple[str, str, str, float, float]]) -> None:
        self._sql.executemany("INSERT INTO blanks VALUES (?, ?, ?, ?, ?)", rows)
