"""The routes that pause, switch sensors off, and forget. docs/privacy.md describes each."""

from math import inf

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError

from ..live.engine import Engine
from ..privacy import EVERYWHERE
from .bodies import Moment, read_json


class Pausing(msgspec.Struct, forbid_unknown_fields=True):
    room: str
    paused: bool


class Forgetting(msgspec.Struct, forbid_unknown_fields=True):
    """Nothing has a default, so that a slip of the pen cannot forget more than was meant."""

    room: str
    start: Moment | None
    end: Moment | None
    names: bool


def privacy_routes(engine: Engine) -> list[web.RouteDef]:
    def find_room(text: str) -> str:
        outline = engine.board.outline
        return text if text in (EVERYWHERE, *outline.privacy.paused) else outline.find_room(text)

    async def pause(request: web.Request) -> web.Response:
        pausing = await read_json(request, Pausing)
        await engine.discretion.pause(find_room(pausing.room), pausing.paused)
        return web.Response(status=204)

    async def switch(request: web.Request) -> web.Response:
        await engine.discretion.switch(await read_json(request, dict[str, bool]))
        return web.Response(status=204)

    async def forget(request: web.Request) -> web.Response:
        one = await read_json(request, Forgetting)
        if one.names and (one.start or one.end):
            raise InputError("names can be forgotten only with all of their time; give no start and no end")
        start, end = one.start.timestamp() if one.start else 0, one.end.timestamp() if one.end else inf
        await engine.discretion.forget(find_room(one.room), start, end, names=one.names)
        return web.Response(status=204)

    return [web.post("/api/pause", pause), web.patch("/api/sensors", switch), web.post("/api/forget", forget)]
