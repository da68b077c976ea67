"""The recorder's past: which parts the home lacks, and taking them in piece by piece."""

from typing import NamedTuple

import numpy as np

from sensor_bridge.errors import InputError

from ..features import History, Spans, digest, occupied_time
from ..home import Home
from ..recording import EsphomeRadar, Recording, Sensor, StateLog, combine_radars, parse_state

MOST_DAYS = 30
_DAY = 86_400
_SHORTEST_GAP = 10.0

Rows = dict[str, list[tuple[float, str]]]


class Gap(NamedTuple):
    """Entities whose states must come together, and a span that they were not watched in."""

    entities: list[str]
    start: float
    end: float


def find_gaps(home: Home, start: float, end: float) -> list[Gap]:
    """Of a radar's many states, one day is taken once: that is more than learning reads."""
    with home.database.transaction():
        sensors, radars = _inputs(home)
        lacking = {}
        # Robots come first, so that their motion is never taken for a person's meanwhile.
        for sensor in sorted(sensors, key=lambda sensor: not sensor.is_robot):
            watched = home.archive.watched(sensor.id)
            if sensor not in radars or not len(watched):
                lacking[sensor.id] = _outside(watched, end - _DAY if sensor in radars else start, end)
        # What would not be stored is not even asked for.
        allowed = home.blanks.censor(History([], lacking, {}, start, end), lambda: sensors).states
    entities = {sensor.id: list(radar.entities) for sensor, radar in radars.items()}
    return [Gap(entities.get(id, [id]), *span) for id, log in allowed.items() for span in _known_spans(log)]


def fill(home: Home, rows: Rows, start: float, end: float) -> float:
    """Store the states of one span, and say how many seconds of history that added at most to any sensor."""
    if not 0 < end - start <= (MOST_DAYS + 1) * _DAY:
        raise InputError(f"the end must be after the start, by at most {MOST_DAYS} days")
    if any(not start <= time <= end for states in rows.values() for time, _ in states):
        raise InputError("some states lie outside the start and the end")
    sensors, radars = _inputs(home)
    added = 0.0
    with home.database.transaction():
        for sensor in sensors:
            if sensor in radars and any(map(rows.get, radars[sensor].entities)):
                history = _radar_history(sensor, radars[sensor], rows, end)
            elif states := rows.get(sensor.id):
                log = StateLog.of([time for time, _ in states], [parse_state(state) for _, state in states])
                history = History([sensor], {sensor.id: log.in_base_unit(sensor.unit)}, {}, start, end)
            else:
                continue
            before = _seconds_watched(home, sensor)
            home.record(history, [])
            added = max(added, _seconds_watched(home, sensor) - before)
    return added


def _inputs(home: Home) -> tuple[list[Sensor], dict[Sensor, EsphomeRadar]]:
    outline = home.outline()
    sensors, radars = combine_radars(outline.settings.entities)
    in_use = {sensor.id for sensor in outline.sensors}
    return [sensor for sensor in sensors if sensor.id in in_use], radars


def _outside(watched: Spans, start: float, end: float) -> StateLog:
    """A log that has a state exactly while nothing was watched."""
    edges = np.column_stack([np.append(start, watched.end), np.append(watched.start, end)]).clip(start, end)
    edges = edges[edges[:, 0] < edges[:, 1]]
    return StateLog.of(edges.ravel().tolist(), ["wanted", None] * len(edges))


def _known_spans(log: StateLog) -> list[list[float]]:
    spans = log.t[np.diff(log.known, prepend=False)].reshape(-1, 2).tolist()
    return [[start, end] for start, end in spans if end - start >= _SHORTEST_GAP]


def _seconds_watched(home: Home, sensor: Sensor) -> float:
    watched = home.archive.watched(sensor.id)
    return float((watched.end - watched.start).sum())


def _radar_history(sensor: Sensor, radar: EsphomeRadar, rows: Rows, end: float) -> History:
    radar.add((entity, state, time) for entity, states in rows.items() for time, state in states)
    start = min(time for entity in radar.entities for time, _ in rows.get(entity, ()))
    history = occupied_time(digest(Recording([sensor], {}, {sensor.id: radar.frames_until(end)}, start, end)))
    # An empty room leaves no signals, so this is what shows that the span was looked at.
    history.states[sensor.id] = StateLog.of([start], [None])
    return history
