"""The routes for choosing inputs and for taking in their past. docs/history.md describes each."""

import time
from typing import Annotated

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError

from ..features import MEMORY
from ..home import Home
from ..live.backfill import MOST_DAYS, fill, find_gaps
from ..live.engine import Engine
from ..recording import Sensor, moment, why_useless
from .bodies import Moment, json_reply, read_json

_WORTH_RELEARNING = 3600.0


class Piece(msgspec.Struct):
    start: Moment
    end: Moment
    states: dict[str, Annotated[list[tuple[Moment, str]], msgspec.Meta(max_length=20_000)]]


def input_routes(engine: Engine) -> list[web.RouteDef]:
    added = 0.0

    async def inputs(_: web.Request) -> web.Response:
        return json_reply(engine.board.outline.all_sensors)

    async def useless(request: web.Request) -> web.Response:
        sensors = await read_json(request, list[Sensor])
        return json_reply({sensor.id: why for sensor in sensors if (why := why_useless(sensor))})

    async def gaps(request: web.Request) -> web.Response:
        days, now = request.query.get("days", ""), time.time()
        if days not in map(str, range(1, MOST_DAYS + 1)):
            raise InputError(f"days must be a whole number from 1 to {MOST_DAYS}")
        await engine.save()
        found = await engine.saver.run(lambda home: find_gaps(home, now - int(days) * 86_400, now))
        return json_reply([{"entities": ids, "start": moment(start), "end": moment(end)} for ids, start, end in found])

    async def add_piece(request: web.Request) -> web.Response:
        nonlocal added
        piece = await read_json(request, Piece)
        rows = {id: [(at.timestamp(), state) for at, state in states] for id, states in piece.states.items()}
        seconds = await engine.saver.run(lambda home: fill(home, rows, piece.start.timestamp(), piece.end.timestamp()))
        added += seconds
        return web.Response(status=204)

    async def finish(_: web.Request) -> web.Response:
        nonlocal added
        seconds, added, saved = added, 0.0, time.time()
        await engine.save()
        engine.intake.recall(await engine.saver.run(lambda home: home.history([], MEMORY, 0)), saved)
        if seconds >= _WORTH_RELEARNING:
            await engine.change(Home.new_edition)
        return web.Response(status=204)

    return [
        web.get("/api/inputs", inputs),
        web.post("/api/inputs/useless", useless),
        web.get("/api/past/gaps", gaps),
        web.post("/api/past", add_piece),
        web.post("/api/past/done", finish),
    ]
