"""The panel: its files, and the routes under /api/panel that only it uses. Their times are Unix seconds."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

from aiohttp import web

from ...live.engine import Engine
from ...live.evaluator import Evaluator
from ...live.strangeness import Strangeness
from .activities import activity_routes
from .evaluation import evaluation_routes
from .now import now_routes
from .sensors import sensor_routes
from .storage import storage_routes
from .timeline import timeline_routes

_FILES = Path(__file__).parents[2] / "panel"


def add_panel(app: web.Application, engine: Engine) -> None:
    strangeness, evaluator = Strangeness(engine), Evaluator(engine)

    async def background(_: web.Application) -> AsyncIterator[None]:
        saving = asyncio.create_task(strangeness.run())
        yield
        saving.cancel()
        await evaluator.stop()

    app.cleanup_ctx.append(background)
    app.add_routes(
        [
            web.get("/", _page),
            web.static("/panel", _FILES),
            *now_routes(engine),
            *timeline_routes(engine, strangeness),
            *activity_routes(engine),
            *sensor_routes(engine),
            *evaluation_routes(evaluator),
            *storage_routes(engine),
        ]
    )


async def _page(_: web.Request) -> web.FileResponse:
    return web.FileResponse(_FILES / "index.html")
