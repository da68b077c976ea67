"""A real engine in this process, behind a real socket, and a proxy that does what Supervisor's ingress does."""

import asyncio
import time
from contextlib import asynccontextmanager, closing, suppress

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from msgspec.structs import replace

from activity_engine.answers import Answer
from activity_engine.home import Home
from activity_engine.live.engine import Engine
from activity_engine.recording import format_time
from activity_engine.server.api import make_app
from activity_engine.server.guard import Guard
from activity_engine.server.serving import bridges_of
from scripts.rig.processes import until
from tests.engine.made_up import DAY, START, routine, state_history, state_rows

TOKEN = "the-token"
PREFIX = "/api/hassio_ingress/a1b2c3/"
ADMINISTRATOR = {"X-Remote-User-Id": "admin"}


class Served:
    def __init__(self, engine, folder, client):
        self.engine, self.folder, self.client = engine, folder, client
        self.url = str(client.make_url("/"))

    async def call(self, method, path, body=None, *, status=None, **query):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        async with self.client.request(method, f"/api/{path}", json=body, params=query, headers=headers) as reply:
            assert reply.status == status if status else reply.ok, await reply.text()
            return await reply.json() if reply.content_type == "application/json" else await reply.read()

    async def get(self, path, **query):
        return await self.call("GET", path, **query)

    async def post(self, path, body=None, **expected):
        return await self.call("POST", path, body, **expected)

    async def forget(self, room="", start=None, end=None, names=False, **expected):
        start, end = (edge and format_time(edge) for edge in (start, end))
        await self.post("forget", {"room": room, "start": start, "end": end, "names": names}, **expected)

    async def change(self, action):
        await self.engine.change(action)

    async def wait_for(self, condition, what):
        async def holds():
            return condition()

        await until(holds, what)


@asynccontextmanager
async def serving(folder, *, ingress=None, running=False):
    """Unless it is `running`, the engine neither ticks nor learns by itself."""
    folder.mkdir(exist_ok=True)
    with closing(Home(folder)) as home:
        if ingress:
            home.configure({"administrators": list(ADMINISTRATOR.values())})
        engine = Engine(home)
        guard = Guard(TOKEN, "the-bridge-token", ingress, lambda: engine.board.outline.settings.administrators)
        app = make_app(engine, bridges_of(engine), guard)
        task = asyncio.create_task(engine.run() if running else asyncio.Event().wait())
        try:
            async with TestClient(TestServer(app)) as client:
                yield Served(engine, folder, client)
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
            engine.saver.close()


@asynccontextmanager
async def ingress_to(url):
    """Gives the address of the page. Anything outside the prefix is not found, as it would be Home Assistant's."""

    async def forward(request):
        target = url + request.path_qs.removeprefix(PREFIX)
        headers = {name: value for name, value in request.headers.items() if name not in ("Host", "Content-Length")}
        headers |= {"X-Ingress-Path": PREFIX[:-1], **ADMINISTRATOR}
        async with aiohttp.request(request.method, target, headers=headers, data=await request.read() or None) as reply:
            return web.Response(status=reply.status, headers=reply.headers, body=await reply.read())

    app = web.Application()
    app.router.add_route("*", PREFIX + "{path:.*}", forward)
    async with TestServer(app) as server:
        yield str(server.make_url(PREFIX))


def last_days(days):
    """A kitchen's routine up to the day before yesterday: its history, and the true answers."""
    doings = routine(days, int((time.time() - START) // DAY) - days - 1)
    answers = [Answer(doing.start, doing.end, "kitchen", "", doing.activity) for doing in doings]
    return state_history(state_rows(doings)), answers


def in_zones(answers):
    return [replace(one, zone="Stove" if one.activity == "cooking" else "Sink") for one in answers]
