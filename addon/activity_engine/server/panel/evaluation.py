"""The routes that start an evaluation and give its figures. docs/panel.md describes them."""

from aiohttp import web

from ...live.evaluator import Evaluator
from ..bodies import json_reply


def evaluation_routes(evaluator: Evaluator) -> list[web.RouteDef]:
    async def show(_: web.Request) -> web.Response:
        return json_reply(await evaluator.view())

    async def start(_: web.Request) -> web.Response:
        await evaluator.start()
        return web.Response(status=204)

    return [web.get("/api/evaluation", show), web.post("/api/evaluation", start)]
