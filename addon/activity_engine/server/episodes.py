"""The routes that look back over episodes. docs/api.md describes each."""

import asyncio
import time

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError

from ..live.engine import Engine
from ..live.episodes import read_episodes, read_totals
from ..live.messages import episode_message
from .bodies import Moment, json_reply

MOST_DAYS = 400


def episode_routes(engine: Engine) -> list[web.RouteDef]:
    async def episodes(request: web.Request) -> web.Response:
        start, end = _checked(_time(request, "start"), _time(request, "end"))
        outline, found = engine.board.outline, await read_episodes(engine, start, end)
        rooms = [outline.find_room(request.query["room"])] if "room" in request.query else outline.rooms
        shown = set(filter(outline.tree.shown, {one.activity for one in found}))
        wanted = (one for one in found if one.room in rooms and one.activity in shown)
        # A year of them takes longer than a tick.
        return json_reply(await asyncio.to_thread(list, (episode_message(one, outline.tree) for one in wanted)))

    async def totals(request: web.Request) -> web.Response:
        start = _time(request, "start")
        return json_reply(await read_totals(engine, *_checked(start, max(start, time.time()))))

    return [web.get("/api/episodes", episodes), web.get("/api/episodes/totals", totals)]


def _time(request: web.Request, name: str) -> float:
    try:
        seconds: float = msgspec.convert(request.query.get(name), Moment).timestamp()
    except msgspec.ValidationError as error:
        raise InputError(f"{name} must be a time with an offset, like 2027-01-02T18:00:00Z") from error
    return seconds


def _checked(start: float, end: float) -> tuple[float, float]:
    if not 0 <= end - start <= MOST_DAYS * 86_400:
        raise InputError(f"the span must run forwards, for at most {MOST_DAYS} days")
    return start, end
