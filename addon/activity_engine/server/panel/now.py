"""The home at this moment, the evidence for it, and the questions that wait."""

import time

import numpy as np
from aiohttp import web

from ...features import History
from ...live.board import Board
from ...live.engine import Engine
from ...live.sounds import switch_state
from ...recording import Sensor
from ...tree import Kind
from ..bodies import json_reply
from .sensors import matrix_rows

_EVIDENCE_BINS = 30
_EVIDENCE_TICKS = 4  # To a bin: a minute in all with fast sensors, ten without.


def now_routes(engine: Engine) -> list[web.RouteDef]:
    board = engine.board

    async def home(_: web.Request) -> web.Response:
        return json_reply(
            {
                "time": time.time(),
                "learning": engine.learner.is_busy,
                "questions": board.questions,
                "clips": board.camera.waiting,
                "granularity": board.outline.settings.granularity,
                "paused": sorted(board.outline.privacy.paused),
                "listening": switch_state(board.outline),
                "rooms": [_room(board, id, engine.learner.is_busy) for id in board.rooms],
            }
        )

    async def evidence(_: web.Request) -> web.Response:
        return json_reply({id: _evidence(board, id) for id in board.rooms})

    return [web.get("/api/panel/home", home), web.get("/api/panel/evidence", evidence)]


def _room(board: Board, id: str, is_learning: bool) -> dict[str, object]:
    room, tree, model = board.rooms[id], board.outline.tree, board.models.get(id)
    return {
        "id": id,
        "name": board.outline.rooms[id],
        "paused": board.outline.privacy.is_paused(id),
        "preparing": is_learning and not model,
        "taught": bool(model and model.recogniser),
        "status": room.now.status,
        "since": room.since,
        "doing": list(dict.fromkeys(tree.name(one) for one in room.now.activities if tree.shown(one))),
        "zone": tree.name(tree.shown(room.now.zone)),
        "activities": [node.name for node in tree.current(id, Kind.ACTIVITY)],
        "zones": [node.name for node in tree.current(id, Kind.ZONE)],
    }


def _evidence(board: Board, room: str) -> list[dict[str, object]]:
    if not (model := board.models.get(room)):
        return []
    step, sensors = model.layout.step, {sensor.id: sensor for sensor in board.outline.sensors}
    edges = time.time() - np.arange(_EVIDENCE_BINS, -1, -1) * _EVIDENCE_TICKS * step
    rows = matrix_rows(board, room, board.history, edges)
    return [{"title": row.title, "levels": row.levels, "state": _state(sensors[row.id], board.history)} for row in rows]


def _state(sensor: Sensor, history: History) -> str | None:
    if not (log := history.states.get(sensor.id)):
        return None
    [(_, value)] = log[-1:].rows()
    return f"{value:g} {sensor.base_unit}".strip() if isinstance(value, float) else value
