"""The routes that take answers and names, and give what was learned from them. docs/api.md describes each."""

import time

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError
from sensor_bridge.packing import pack

from ..answers import check_answer
from ..features import WINDOW
from ..learning import Knowledge
from ..live.engine import Engine
from ..privacy import may_sense
from .bodies import Moment, read_json

_JUST_NOW = 60.0  # In a room with only ordinary sensors.


class Naming(msgspec.Struct, kw_only=True):
    room: str
    activity: str
    zone: str | None = None


class TimedNaming(Naming, kw_only=True):
    start: Moment
    end: Moment


class Renaming(msgspec.Struct):
    id: str
    name: str


class Merging(msgspec.Struct):
    id: str
    into: str


def teaching_routes(engine: Engine) -> list[web.RouteDef]:
    board = engine.board

    async def answer(request: web.Request) -> web.Response:
        await engine.answer(
            [
                check_answer(one.start.timestamp(), one.end.timestamp(), one.room, one.zone or "", one.activity)
                for one in await read_json(request, list[TimedNaming])
            ]
        )
        return web.Response(status=204)

    async def answer_now(request: web.Request) -> web.Response:
        one, now = await read_json(request, Naming), time.time()
        outline, intake = board.outline, engine.intake
        room = outline.find_room(one.room)
        sensors = [sensor for sensor in outline.sensors if may_sense(sensor, room) and not sensor.is_robot]
        if outline.privacy.is_paused(room) or not any(intake.is_reporting(sensor.id, now) for sensor in sensors):
            raise InputError(f"nothing is being sensed in {outline.rooms[room]}, so there is nothing to learn from")
        model = board.models.get(room)
        start = now - (WINDOW if model and model.layout.is_fast else _JUST_NOW)
        await engine.answer([check_answer(start, now, one.room, one.zone or "", one.activity)])
        return web.Response(status=204)

    async def rename(request: web.Request) -> web.Response:
        renaming = await read_json(request, Renaming)
        await engine.change(lambda home: home.rename(renaming.id, renaming.name), relearn=False)
        return web.Response(status=204)

    async def merge(request: web.Request) -> web.Response:
        merging = await read_json(request, Merging)
        await engine.change(lambda home: home.merge(merging.id, merging.into))
        return web.Response(status=204)

    async def knowledge(_: web.Request) -> web.Response:
        models = (await engine.learner.lesson()).models
        return web.Response(body=pack(Knowledge.of(board.outline.tree, models)))

    return [
        web.post("/api/answers", answer),
        web.post("/api/answers/now", answer_now),
        web.post("/api/rename", rename),
        web.post("/api/merge", merge),
        web.get("/api/knowledge", knowledge),
    ]
