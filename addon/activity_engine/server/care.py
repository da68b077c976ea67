"""The routes of care. docs/alerts.md describes each."""

import time
from collections import defaultdict
from typing import Annotated

import msgspec
from aiohttp import web
from msgspec.structs import replace

from sensor_bridge.packing import pack

from ..care import CareSettings, Watched, coverage, propose, report, sources_of
from ..live import worker
from ..live.engine import Engine
from ..routines import read_routines, setup_of
from .bodies import json_reply, read_json

_LONGEST_VISIT = 4320


class Target(msgspec.Struct):
    id: str


class Snooze(Target):
    minutes: Annotated[float, msgspec.Meta(ge=0)]


class Away(msgspec.Struct):
    away: bool


class Visit(msgspec.Struct):
    minutes: Annotated[float, msgspec.Meta(ge=0, le=_LONGEST_VISIT)]


def care_routes(engine: Engine) -> list[web.RouteDef]:
    routes = _Routes(engine)
    return [
        web.get("/api/care", routes.view),
        web.get("/api/care/sensors", routes.sensors),
        web.get("/api/care/habits", routes.habits),
        web.get("/api/care/summary", routes.summary),
        web.get("/api/care/routines", routes.routines),
        web.post("/api/care/acknowledge", routes.acknowledge),
        web.post("/api/care/snooze", routes.snooze),
        web.post("/api/care/away", routes.away),
        web.post("/api/care/visitor", routes.visitor),
        web.post("/api/care/roles", routes.roles),
        web.post("/api/care/coverage", routes.coverage),
    ]


class _Routes:
    def __init__(self, engine: Engine) -> None:
        self._care, self._board = engine.care, engine.board

    async def view(self, _: web.Request) -> web.Response:
        return json_reply(self._board.care)

    async def sensors(self, _: web.Request) -> web.Response:
        return json_reply(report.sensors(self._care.watch))

    async def habits(self, _: web.Request) -> web.Response:
        return json_reply(report.habits(self._care.watch))

    async def summary(self, _: web.Request) -> web.Response:
        return json_reply(report.summary(self._care.watch))

    async def routines(self, _: web.Request) -> web.Response:
        await self._care.save()
        return web.Response(body=pack(await worker.run(read_routines, self._care.folder, None)))

    async def acknowledge(self, request: web.Request) -> web.Response:
        target = await read_json(request, Target)
        self._care.watch.acknowledge(target.id)
        return await self._commit()

    async def snooze(self, request: web.Request) -> web.Response:
        snooze = await read_json(request, Snooze)
        self._care.watch.snooze(snooze.id, snooze.minutes, time.time())
        return await self._commit()

    async def away(self, request: web.Request) -> web.Response:
        away = (await read_json(request, Away)).away
        self._care.watch.set_away(away, time.time())
        return await self._commit()

    async def visitor(self, request: web.Request) -> web.Response:
        minutes = (await read_json(request, Visit)).minutes
        self._care.watch.memory.modes.visitor_until = time.time() + 60 * minutes if minutes else None
        return await self._commit()

    async def roles(self, request: web.Request) -> web.Response:
        listed = await read_json(request, list[Watched])
        sources = sources_of(self._board.outline.sensors, listed)
        decided = {one.id for one in listed if one.role}
        proposals = propose(one for one in sources if one.id not in decided)
        roles: dict[str, list[str]] = defaultdict(list)
        for one in proposals:
            roles[one.id].append(one.role)
        known = {one.id for one in listed}
        listed += [
            Watched(one.id, one.room, name=one.title)
            for one in sources
            if not one.is_entity and one.id in roles.keys() - known
        ]
        return json_reply([replace(one, role=role) for one in listed for role in roles.get(one.id, [one.role])])

    async def coverage(self, request: web.Request) -> web.Response:
        setup = setup_of(self._board.outline, self._board.models, await read_json(request, CareSettings))
        return json_reply(coverage(setup, has_habits=bool(self._care.watch.routine.expected)))

    async def _commit(self) -> web.Response:
        await self._care.commit()
        return web.Response(status=204)
