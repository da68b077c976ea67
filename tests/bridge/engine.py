"""The engine's real end of the uplink, on loopback, keeping what it receives."""

import asyncio
import time
from collections import defaultdict

from aiohttp import web

from activity_engine.server.bridges import Bridges
from scripts.rig.processes import PATIENCE, free_port
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames

TOKEN = "bridge-token-for-tests"


class Engine:
    def __init__(self):
        self.bridges = Bridges(self._receive)
        self.batches = defaultdict(list)
        self.rooms = {}
        self.delays = defaultdict(list)
        self.port = free_port()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    async def start(self):
        app = web.Application()
        app.router.add_get("/api/uplink", self._uplink)
        self._runner = web.AppRunner(app)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()

    async def stop(self):
        await self.bridges.close()
        await self._runner.cleanup()

    def frames(self, sensor):
        return Frames.join(self.batches[sensor])

    def count(self, sensor):
        return sum(map(len, self.batches.get(sensor, [])))

    def timed_to_now(self):
        return all(-0.1 < delay < 60 for delays in self.delays.values() for delay in delays)

    def status(self, device):
        statuses = (status for bridge in self.bridges.report() for status in bridge.devices)
        return next((status for status in statuses if status.id == device), None)

    def online(self, device):
        return (status := self.status(device)) is not None and status.online

    def problem(self, device):
        return ((status := self.status(device)) and status.problem) or ""

    async def _uplink(self, request):
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            raise web.HTTPUnauthorized
        return await self.bridges.uplink(request)

    def _receive(self, sensor, room, frames):
        if sensor == "unwelcome":
            raise InputError("not wanted here")
        self.batches[sensor].append(frames)
        self.rooms[sensor] = room
        self.delays[sensor].extend(time.time() - frames.t)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
