"""The sensors' history: added in batches, and read in bounded parts."""

import time
from collections.abc import Iterator, Mapping

import numpy as np

from sensor_bridge.frames import Modality

from ..features import LEAD_IN, MEMORY, History, Signals, Spans
from ..recording import Sensor, StateLog, StateValue, without_robots
from .database import Database
from .minutes import compress, expand

_MINUTE = 60
_FAR_AHEAD = 7 * 86_400
_SEAM = 0.01  # Times are rounded on the wire, so spans that meet may not quite touch.
_MOST_ANSWERED_MINUTES = 1500


class Archive:
    def __init__(self, database: Database) -> None:
        self._sql = database.sql

    def add(self, history: History) -> None:
        """Adding what is already there writes nothing."""
        for entity, log in history.states.items():
            if len(log):
                rows = ((entity, t, value) for t, value in log.rows())
                self._sql.executemany("INSERT OR IGNORE INTO states VALUES (?, ?, ?)", rows)
                self._watch(entity, float(log.t[0]), history.end)
        for sensor, signals in history.signals.items():
            minutes, firsts = np.unique(signals.t // _MINUTE, return_index=True)
            for minute, first, stop in zip(minutes, firsts, [*firsts[1:], None], strict=False):
                self._add_minute(sensor, int(minute) * _MINUTE, signals[first:stop])

    def read(self, sensors: list[Sensor], answered: Spans, state_seconds: float, signal_seconds: float) -> History:
        """So many seconds of each sensor's latest history, and all that the answered spans need."""
        spans_of, signals, edges = {}, {}, []
        for sensor in sensors:
            if sensor.modality is Modality.STATE:
                if len(spans := self._spans_to_read(sensor.id, answered, state_seconds)):
                    spans_of[sensor.id] = spans
                    edges += [spans.start[0], spans.end[-1]]
            elif minutes := self._minutes(sensor.id, answered, signal_seconds):
                signals[sensor.id] = Signals.join(minutes)
                edges += [minutes[0].t[0], minutes[-1].t[-1]]
        start, end = float(min(edges, default=0)), float(max(edges, default=0))
        return History(sensors, self._logs(sensors, spans_of, end), signals, start, end)

    def between(self, sensors: list[Sensor], start: float, end: float) -> History:
        """One span of the history, from the states that held at its start."""
        signals = {}
        for sensor in sensors:
            query = "SELECT packed FROM signals WHERE sensor = ? AND start BETWEEN ? AND ? ORDER BY start"
            rows = self._sql.execute(query, (sensor.id, start - _MINUTE, end))
            if minutes := [one for (packed,) in rows for one in expand(packed)]:
                joined = Signals.join(minutes)
                if len(within := joined[(joined.t >= start) & (joined.t <= end)]):
                    signals[sensor.id] = within
        span = Spans(np.array([start]), np.array([end]))
        states = self._logs(sensors, {sensor.id: self.watched(sensor.id) & span for sensor in sensors}, end)
        return History(sensors, states, signals, start, end)

    def watched(self, entity: str) -> Spans:
        rows = self._sql.execute("SELECT start, end FROM watches WHERE entity = ? ORDER BY start", (entity,))
        start, end = np.array(rows.fetchall()).reshape(-1, 2).T
        return Spans.merged(start, end, _SEAM)

    def watched_after(self, moment: float) -> dict[str, Spans]:
        entities = self._sql.execute("SELECT DISTINCT entity FROM watches WHERE end > ?", (moment,)).fetchall()
        return {id: self.watched(id) & Spans(np.array([moment]), np.array([np.inf])) for (id,) in entities}

    def _watch(self, entity: str, start: float, end: float) -> None:
        touching = "FROM watches WHERE entity = ? AND start <= ? AND end >= ?"
        known = self._sql.execute(f"SELECT start, end {touching}", (entity, end, start)).fetchall()
        starts, ends = zip(*known, (start, end), strict=True)
        if known != [(min(starts), max(ends))]:
            self._sql.execute(f"DELETE {touching}", (entity, end, start))
            self._sql.execute("INSERT INTO watches VALUES (?, ?, ?)", (entity, min(starts), max(ends)))

    def _add_minute(self, sensor: str, start: int, signals: Signals) -> None:
        stored = self._stored(sensor, start)
        if (packed := compress(Signals.join([*expand(stored), signals]))) != stored:
            self._sql.execute("REPLACE INTO signals VALUES (?, ?, ?)", (sensor, start, packed))

    def _spans_to_read(self, entity: str, answered: Spans, seconds: float) -> Spans:
        watched = self.watched(entity)
        # What was stored while the clock was far ahead must not hide the present.
        plausible = watched.end[watched.start < time.time() + _FAR_AHEAD]
        end = (plausible if len(plausible) else watched.end)[-1:]
        latest = Spans(end - seconds, end)
        return watched & Spans.union([latest, Spans(answered.start - MEMORY, answered.end + _MINUTE)])

    def _logs(self, sensors: list[Sensor], spans: Mapping[str, Spans], end: float) -> dict[str, StateLog]:
        logs = {id: StateLog.of(*zip(*self._states(id, one), strict=True)) for id, one in spans.items() if len(one)}
        return without_robots(sensors, logs, end)

    def _states(self, entity: str, spans: Spans) -> Iterator[tuple[float, StateValue]]:
        query = (
            "SELECT max(t, :start), value FROM states WHERE entity = :entity AND t <= :end AND t >= "
            "(SELECT coalesce(max(t), 0) FROM states WHERE entity = :entity AND t <= :start)"
        )
        for start, end in zip(spans.start.tolist(), spans.end.tolist(), strict=True):
            yield from self._sql.execute(query, {"entity": entity, "start": start, "end": end})
            yield end + 0.001, None

    def _minutes(self, sensor: str, answered: Spans, seconds: float) -> list[Signals]:
        rows = self._sql.execute("SELECT start FROM signals WHERE sensor = ? ORDER BY start", (sensor,))
        starts = np.array([start for (start,) in rows], int)
        latest = np.arange(len(starts)) >= len(starts) - seconds / _MINUTE
        older = starts[~latest & (answered.until(starts - LEAD_IN) <= _MINUTE + 2 * LEAD_IN)]
        if len(older) > _MOST_ANSWERED_MINUTES:
            # Hours of one answer add little to its first minutes, and every answer must keep some.
            older = older[np.sort(np.argsort(answered.age(older + _MINUTE + LEAD_IN))[:_MOST_ANSWERED_MINUTES])]
        minutes = (self._stored(sensor, start) for start in np.append(older, starts[latest]).tolist())
        return [signals for stored in minutes for signals in expand(stored)]

    def _stored(self, sensor: str, start: int) -> bytes:
        row = self._sql.execute("SELECT packed FROM signals WHERE (sensor, start) = (?, ?)", (sensor, start)).fetchone()
        return bytes(row[0]) if row else b""
