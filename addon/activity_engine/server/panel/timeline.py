"""What each room showed over a span, what people said of it, and their corrections."""

import time

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError

from ...answers import NOTHING, check_answer
from ...home import Home
from ...live.engine import Engine
from ...live.episodes import read_episodes
from ...live.strangeness import Strangeness
from ...store.diary import Diary
from ..bodies import json_reply, read_json
from ..queries import Period, Seconds, read_query


class Span(msgspec.Struct):
    kind: str
    """episode, answer or unfamiliar."""
    room: str
    start: float
    end: float
    activity: str = ""
    zone: str = ""
    id: str = ""


class Correction(msgspec.Struct):
    id: str
    start: Seconds
    activity: str
    zone: str = ""


def timeline_routes(engine: Engine, strangeness: Strangeness) -> list[web.RouteDef]:
    async def timeline(request: web.Request) -> web.Response:
        period, now = read_query(request, Period), time.time()
        episodes = await read_episodes(engine, period.start, period.end)
        unfamiliar = await strangeness.between(period.start, period.end)
        labels, tree = await engine.saver.run(Home.labels), engine.board.outline.tree
        names: dict[str | None, str] = {id: tree.name(tree.shown(id)) for id in tree.nodes}
        names[NOTHING] = NOTHING
        spans = [
            Span("episode", one.room, one.start, one.end or now, name, names.get(one.zone, ""), one.id)
            for one in episodes
            if (name := names.get(one.activity))
        ]
        spans += [
            Span("answer", room, one.start, one.end, name, names.get(one.zone, ""))
            for room in labels
            for one in labels[room]
            if one.end > period.start and one.start < period.end and (name := names.get(one.activity))
        ]
        return json_reply(spans + [Span("unfamiliar", *one) for one in unfamiliar])

    async def correct(request: web.Request) -> web.Response:
        """The answer teaches the room, and the episode is put right for the timeline and for exports."""
        told = await read_json(request, Correction)
        episodes = await read_episodes(engine, told.start, told.start + 1)
        if not (episode := next((one for one in episodes if one.id == told.id), None)):
            raise InputError("that episode is no longer there")
        answer = check_answer(episode.start, episode.end or time.time(), episode.room, told.zone, told.activity)
        await engine.answer([answer])
        await engine.saver.run(lambda home: Diary(home.database).correct(told.id, home.records.tree().label(answer)))
        return web.Response(status=204)

    return [web.get("/api/panel/timeline", timeline), web.post("/api/panel/correct", correct)]
