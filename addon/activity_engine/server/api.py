"""The HTTP API. docs/api.md describes each request."""

from aiohttp import web
from aiohttp.typedefs import Handler

from sensor_bridge.errors import InputError

from .. import __version__
from ..live.engine import Engine
from ..live.worker import WorkerError
from .backups import backup_routes
from .bodies import MB, json_reply, read_json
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
from .teaching import teaching_routes
from .tree import tree_routes
from .uploads import upload_routes

PROTOCOLS = [1]
_LARGEST_SETTINGS = 4 * MB
_NOT_LEARNED_FROM = {"granularity", "listening", "administrators", "language"}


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
            web.get("/api/bridges", api.bridges),
            web.get("/api/uplink", bridges.uplink),
            *backup_routes(engine),
            *input_routes(engine),
            *question_routes(engine),
            *teaching_routes(engine),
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

    async def bridges(self, _: web.Request) -> web.Response:
        return json_reply(self._bridges.report())
