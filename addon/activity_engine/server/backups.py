"""The routes that let the data folder be copied while the engine runs. docs/faults.md describes them."""

import asyncio

from aiohttp import web

from ..live.engine import Engine

_LONGEST_BACKUP = 3 * 3600.0  # The journal grows meanwhile, so one that is never ended must lapse.


def backup_routes(engine: Engine) -> list[web.RouteDef]:
    timers: list[asyncio.TimerHandle] = []

    def release() -> None:
        while timers:
            timers.pop().cancel()
        engine.saver.start(lambda home: home.database.release())

    async def begin(_: web.Request) -> web.Response:
        release()
        await engine.save()
        await engine.saver.run(lambda home: home.database.hold())
        timers.append(asyncio.get_running_loop().call_later(_LONGEST_BACKUP, release))
        return web.Response(status=204)

    async def end(_: web.Request) -> web.Response:
        release()
        return web.Response(status=204)

    return [web.post("/api/backup/begin", begin), web.post("/api/backup/end", end)]
