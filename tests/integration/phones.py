"""The push service that stands between Home Assistant's `mobile_app` and real phones."""

from collections import defaultdict
from contextlib import asynccontextmanager

from aiohttp import web

from scripts.rig.processes import LOOPBACK, free_port, until


class PushService:
    def __init__(self):
        self.port = free_port()
        self.url = f"http://{LOOPBACK}:{self.port}"
        self.is_down = False
        self.refused = 0
        self.pushes = defaultdict(list)
        self.beats = 0

    def registration(self, name):
        return {
            "app_id": "io.homeassistant.companion.android",
            "app_name": "Home Assistant",
            "app_version": "1",
            "app_data": {"push_token": name, "push_url": f"{self.url}/push"},
            "device_id": name,
            "device_name": name,
            "manufacturer": "Test",
            "model": "Test",
            "os_name": "Android",
            "os_version": "15",
            "supports_encryption": False,
        }

    @asynccontextmanager
    async def open(self):
        app = web.Application()
        app.add_routes([web.post("/push", self._take), web.get("/beat", self._beat)])
        runner = web.AppRunner(app, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, LOOPBACK, self.port).start()
        try:
            yield self
        finally:
            await runner.cleanup()

    def sounds(self, phone):
        """What the phone's owner has noticed, in order."""
        return [push["data"].get("push", {}).get("interruption-level", _plain(push)) for push in self.pushes[phone]]

    async def push(self, phone, number):
        """Counted from 1."""

        async def arrived():
            return self.pushes[phone][number - 1 : number]

        return (await until(arrived, f"push {number} to {phone}"))[0]

    async def _take(self, request):
        if self.is_down:
            self.refused += 1
            return web.json_response({"errorMessage": "down"}, status=503)
        push = await request.json()
        self.pushes[push["push_token"]].append(push)
        return web.json_response({}, status=201)

    async def _beat(self, _):
        self.beats += 1
        return web.Response()


def button(push, title):
    """The event's data for pressing it."""
    return {"action": next(one["action"] for one in push["data"]["actions"] if one["title"] == title)}


def _plain(push):
    return "cleared" if push["message"] == "clear_notification" else "normal"
