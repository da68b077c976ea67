"""The HTTP API. docs/api.md describes each request."""

import time

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from sensor_bridge.errors import InputError
from sensor_bridge.packing import pack

from .. import __version__
from ..answers import check_answer
from ..features import WINDOW
from ..learning import Knowledge
from ..live.engine import Engine
from ..live.worker import WorkerError
from ..privacy import may_sense
from .backups import backup_routes
from .bodies import MB, Moment, json_reply, read_json
from .bridges import Bridges
from .camera import camera_routes
from .care import care_routes
from .endpoint import endpoint_routes
from .episodes import episode_routes
from .guard import Guard
from .inputs import input_routes
from .panel import add_panel
from .privacy import privacy_routes
from .questions import question_routes
from .rates import limit_requests
from .stream import Stream
from .tree import tree_routes
from .uploads import upload_routes

PROTOCOLS = [1]
_LARGEST_SETTINGS = 4 * MB
_NOT_LEARNED_FROM = {"granularity", "listening", "administrators", "language"}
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


def make_app(engine: Engine, bridges: Bridges, guard: Guard) -> web.Application:
    api, stream = _Api(engine, bridges), Stream(engine)
    app = web.Application(
        middlewares=[_explain_errors, limit_requests()],
        handler_args={"auto_decompress": False},
    )
    guard.protect(app)
    add_panel(app, engine)
    app.add_routes(
        [
            web.get("/health", api.health),
            web.get("/api/info", api.info),
            web.get("/api/settings", api.settings),
            web.patch("/api/settings", api.configure),
            web.get("/api/stream", stream.follow),
            web.post("/api/answers", api.answer),
            web.post("/api/answers/now", api.answer_now),
            web.post("/api/rename", api.rename),
            web.post("/api/merge", api.merge),
            web.get("/api/knowledge", api.knowledge),
            web.get("/api/bridges", api.bridges),
            web.get("/api/uplink", bridges.uplink),
            *backup_routes(engine),
            *input_routes(engine),
            *question_routes(engine),
            *tree_routes(engine),
            *camera_routes(engine),
            *care_routes(engine),
            *endpoint_routes(engine),
            *episode_routes(engine),
            *privacy_routes(engine),
            *upload_routes(engine),
        ]
    )
    app.on_shutdown.extend([lambda _: stream.close(), lambda _: bridges.close()])
    return app


@web.middleware
async def _explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except InputError as error:
        return json_reply({"error": str(error)}, 400)
    except (WorkerError, OSError) as error:
        return json_reply({"error": str(error)}, 500)
    except web.HTTPClientError as error:
        return json_reply({"error": error.text}, error.status)


class _Api:
    def __init__(self, engine: Engine, bridges: Bridges) -> None:
        self._engine, self._board, self._bridges = engine, engine.board, bridges

    async def health(self, _: web.Request) -> web.Response:
        return json_reply({"status": "ok"})

    async def info(self, _: web.Request) -> web.Response:
        home = self._board.outline
        return json_reply({"home": home.id, "revision": home.revision, "version": __version__, "protocols": PROTOCOLS})

    async def settings(self, _: web.Request) -> web.Response:
        return json_reply(self._board.outline.settings)

    async def configure(self, request: web.Request) -> web.Response:
        changes = await read_json(request, dict[str, object], _LARGEST_SETTINGS)
        await self._engine.change(lambda home: home.configure(changes), relearn=not changes.keys() <= _NOT_LEARNED_FROM)
        self._bridges.configure(self._board.outline.settings.devices)
        return await self.settings(request)

    async def answer(self, request: web.Request) -> web.Response:
        await self._engine.answer(
            [
                check_answer(one.start.timestamp(), one.end.timestamp(), one.room, one.zone or "", one.activity)
                for one in await read_json(request, list[TimedNaming])
            ]
        )
        return web.Response(status=204)

    async def answer_now(self, request: web.Request) -> web.Response:
        one, now = await read_json(request, Naming), time.time()
        outline, intake = self._board.outline, self._engine.intake
        room = outline.find_room(one.room)
        sensors = [sensor for sensor in outline.sensors if may_sense(sensor, room) and not sensor.is_robot]
        if outline.privacy.is_paused(room) or not any(intake.is_reporting(sensor.id, now) for sensor in sensors):
            raise InputError(f"nothing is being sensed in {outline.rooms[room]}, so there is nothing to learn from")
        model = self._board.models.get(room)
        start = now - (WINDOW if model and model.layout.is_fast else _JUST_NOW)
        await self._engine.answer([check_answer(start, now, one.room, one.zone or "", one.activity)])
        return web.Response(status=204)

    async def rename(self, request: web.Request) -> web.Response:
        renaming = await read_json(request, Renaming)
        await self._engine.change(lambda home: home.rename(renaming.id, renaming.name), relearn=False)
        return web.Response(status=204)

    async def merge(self, request: web.Request) -> web.Response:
        merging = await read_json(request, Merging)
        await self._engine.change(lambda home: home.merge(merging.id, merging.into))
        return web.Response(status=204)

    async def knowledge(self, _: web.Request) -> web.Response:
        models = (await self._engine.learner.lesson()).models
        return web.Response(body=pack(Knowledge.of(self._board.outline.tree, models)))

    async def bridges(self, _: web.Request) -> web.Response:
        return json_reply(self._bridges.report())
