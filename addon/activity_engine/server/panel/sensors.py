"""The sensors: which there are, what they see this instant, and what they did over a span."""

import time
from collections import Counter
from typing import NamedTuple

import msgspec
import numpy as np
from aiohttp import web

from sensor_bridge.frames import Frames, Modality

from ...features import History, Signals, matrix
from ...home import Home
from ...live.board import Board
from ...live.engine import Engine
from ...recording import Sensor
from ..bodies import json_reply
from ..queries import Period, read_query

_BINS = 120
_FRESH = 5.0
_MOST_POINTS = 720
_MOST_CELLS = 32
_SIDE_AND_AHEAD = {Modality.RADAR: ["x", "y"], Modality.LIDAR: ["y", "x"]}
_KINDS = {
    Modality.RADAR: "Radar",
    Modality.DOPPLER: "Doppler radar",
    Modality.LIDAR: "Lidar",
    Modality.THERMAL: "Thermal array",
    Modality.DEPTH: "Depth grid",
    Modality.IMU: "Wearable",
    Modality.POSE: "Pose",
    Modality.SOUND: "Microphone",
}


class Row(msgspec.Struct):
    id: str
    title: str
    levels: list[float]


class View(NamedTuple):
    """A frame, to draw. Points are in metres, to the sensor's side and ahead of it."""

    kind: str
    values: np.ndarray


class _RoomPeriod(Period):
    room: str


def sensor_routes(engine: Engine) -> list[web.RouteDef]:
    board = engine.board

    async def sensors(_: web.Request) -> web.Response:
        titles, unused = _titles(board.outline.all_sensors), board.outline.privacy.unused
        return json_reply(
            [
                {"id": s.id, "title": titles[s.id], "modality": s.modality, "room": s.room, "used": s.id not in unused}
                for s in sorted(board.outline.all_sensors, key=lambda sensor: (titles[sensor.id], sensor.id))
            ]
        )

    async def frames(_: web.Request) -> web.Response:
        since, latest = time.time() - _FRESH, engine.intake.latest
        live = [s.id for s in board.outline.sensors if board.outline.privacy.admits(s) and s.id in latest]
        views = {id: _view(latest[id][-1:]) for id in live if latest[id].t[-1] > since}
        return json_reply({id: {"kind": view.kind, "values": _listed(view.values)} for id, view in views.items()})

    async def picture(request: web.Request) -> web.Response:
        span = read_query(request, _RoomPeriod)
        room, edges = board.outline.find_room(span.room), np.linspace(span.start, span.end, _BINS + 1)
        own = board.models[room].layout.sensors if room in board.models else []
        sensors = [sensor for sensor in board.outline.sensors if sensor.id in own]
        if span.end > time.time() - 120:  # The last minute is only in memory.
            await engine.save()

        def draw(home: Home) -> dict[str, object]:
            with home.database.transaction():
                history = home.archive.between(sensors, span.start, span.end)
            placed = [s for s in sensors if s.modality in _SIDE_AND_AHEAD and s.id in history.signals]
            paths = [_path(history.signals[s.id], _SIDE_AND_AHEAD[s.modality]) for s in placed]
            return {"rows": matrix_rows(board, room, history, edges), "path": max(paths, key=len, default=[])}

        return json_reply(await engine.saver.run(draw))

    return [
        web.get("/api/panel/sensors", sensors),
        web.get("/api/panel/frames", frames),
        web.get("/api/panel/matrix", picture),
    ]


def matrix_rows(board: Board, room: str, history: History, edges: np.ndarray) -> list[Row]:
    """Until it has learned again, a room's model may know sensors that are no longer in use."""
    titles, model = _titles(board.outline.sensors), board.models.get(room)
    rows = matrix(model.layout, history, edges) if model else []
    return [Row(id, titles[id], _listed(levels)) for id, levels in rows if id in titles]


def _titles(sensors: list[Sensor]) -> dict[str, str]:
    """A bridge's sensors have ids that say little, so the only one of its kind in a room goes by that."""
    kinds = Counter((sensor.room, sensor.modality) for sensor in sensors)
    alone = (s for s in sensors if not s.name and s.modality in _KINDS and kinds[s.room, s.modality] == 1)
    return {sensor.id: sensor.title for sensor in sensors} | {sensor.id: _KINDS[sensor.modality] for sensor in alone}


def _path(signals: Signals, axes: list[str]) -> list[float]:
    """Rows of time and place, for the ticks in which someone was seen."""
    rows = np.column_stack([signals.t, signals.columns(axes)])[signals.present]
    return _listed(_thinned(rows[np.isfinite(rows).all(axis=1)], _MOST_POINTS))


def _view(frame: Frames) -> View:
    match frame.modality:
        case Modality.RADAR:
            return View("points", _thinned(frame.x[:, :2], _MOST_POINTS))
        case Modality.LIDAR if frame.angles is not None:
            reach = np.where(frame.x[0] > 0, frame.x[0], np.nan)[:, None]
            return View(
                "points", _thinned(reach * np.column_stack([np.sin(frame.angles), np.cos(frame.angles)]), _MOST_POINTS)
            )
        case Modality.THERMAL | Modality.DEPTH | Modality.DOPPLER:
            return View("grid", _thinned(_thinned(frame.x[0], _MOST_CELLS).T, _MOST_CELLS).T)
        case Modality.POSE:
            return View("joints", frame.x[0])
        case Modality.IMU:
            return View("axes", frame.x[0, :3])
    return View("none", np.empty(0))


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: max(1, -(-len(rows) // most))]


def _listed(values: np.ndarray) -> list[float]:
    """NaN becomes null in JSON."""
    return list(values.astype(float).round(2).tolist())
