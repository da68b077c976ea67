"""An engine in this process, of which only the camera runs, behind its real routes."""

import asyncio
import time
from contextlib import asynccontextmanager, suppress

import cv2
import numpy as np
from aiohttp.test_utils import TestClient, TestServer

from activity_engine.episodes import Now, Status
from activity_engine.home import Home
from activity_engine.live.engine import Engine
from activity_engine.moments import Question
from activity_engine.pictures import decode, encode
from activity_engine.server.api import make_app
from activity_engine.server.bridges import Bridges
from activity_engine.server.guard import Guard
from scripts.rig.processes import until
from tests.engine.model_server import SEEN, colour_name, completion, images_in, prompt_in
from tests.engine.noon import zone_at_noon

KEY = "sk-0123456789-secret"


def picture(shade=100, size=(480, 640)):
    return encode(np.full((*size, 3), shade, np.uint8))


def video(path):
    """One frame for each second."""
    capture, frames = cv2.VideoCapture(str(path)), []
    while (read := capture.read())[0]:
        frames.append(read[1])
    return frames[:: round(capture.get(cv2.CAP_PROP_FPS))]


def sighted(body):
    if "disc" not in prompt_in(body):
        return completion(SEEN)
    return completion({"colour": colour_name(*decode(images_in(body)[0])[240, 320, ::-1])})


async def eventually(find):
    async def ask():
        return find()

    return await until(ask, "the engine")


class Teacher:
    def __init__(self, engine, client):
        self.engine, self.camera, self._client = engine, engine.camera, client
        self._clip_start = time.time() - 10_000

    async def send(self, method, path, body=None, status=None, **more):
        """The reply's content. Any status but the one given, or success, fails the test."""
        async with self._client.request(method, f"/api/{path}", json=body, **more) as reply:
            assert reply.status == status if status else reply.ok, await reply.text()
            return await (reply.json() if reply.content_type == "application/json" else reply.read())

    async def refusal(self, method, path, body=None, **more):
        return (await self.send(method, path, body, 400, **more))["error"]

    async def use(self, server, **settings):
        """Set the endpoint without its check."""
        await self.send("PATCH", "settings", {"endpoint": {"url": server.url, "model": "m", **settings}})

    def sense(self, status=Status.UNFAMILIAR):
        self.engine.board.rooms["kitchen"].now = Now(status)

    async def shelve(self, shade=100):
        start = self._clip_start = self._clip_start + 100
        frames = {start + second: picture(shade) for second in range(5)}
        await self.engine.saver.run(lambda _: self.camera.shelf.add(Question(start, start + 5, "kitchen"), frames))
        return (await self.clips())[-1]

    async def clips(self):
        return (await self.send("GET", "clips"))["clips"]

    async def approve(self, *clips):
        recipient = (await self.send("GET", "clips"))["recipient"]
        await self.send("POST", "clips/approve", {"ids": [clip["id"] for clip in clips], "recipient": recipient})

    async def settle(self):
        """Let the describer do all that it would."""
        describer = self.camera.describer
        describer.tend()
        await eventually(lambda: not describer.is_busy)

    async def states(self):
        await self.settle()
        return [clip["state"] for clip in await self.clips()]


@asynccontextmanager
async def teaching(folder):
    home = Home(folder)
    home.configure({"rooms": [{"id": "kitchen", "name": "Kitchen"}], "time_zone": zone_at_noon()})
    engine = Engine(home)
    app = make_app(engine, Bridges(engine.receive_frames), Guard("token", "bridge", None, list))
    running = asyncio.create_task(engine.camera.run())
    try:
        async with TestClient(TestServer(app), headers={"Authorization": "Bearer token"}) as client:
            yield Teacher(engine, client)
    finally:
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running
        engine.saver.close()
        home.close()
