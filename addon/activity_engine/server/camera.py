"""The routes of teaching by camera. docs/camera.md describes each."""

from typing import Annotated

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError

from ..camera import PlanChange
from ..camera.clips import MOST_CLIPS
from ..live.engine import Engine
from .bodies import MB, json_reply, read_body, read_json

_LARGEST_STILL = 16 * MB


class Selection(msgspec.Struct):
    ids: Annotated[list[str], msgspec.Meta(max_length=MOST_CLIPS)]


class Approval(Selection):
    recipient: str


def camera_routes(engine: Engine) -> list[web.RouteDef]:
    camera = engine.camera

    def done() -> web.Response:
        camera.show()
        return web.Response(status=204)

    async def show(_: web.Request) -> web.Response:
        return json_reply(camera.show())

    async def change(request: web.Request) -> web.Response:
        await camera.change(await read_json(request, PlanChange))
        return await show(request)

    async def add_still(request: web.Request) -> web.Response:
        await camera.add_still(request.query.get("room", ""), await read_body(request, _LARGEST_STILL))
        return web.Response(status=204)

    async def clips(_: web.Request) -> web.Response:
        views = map(camera.describer.view, sorted(camera.shelf.clips.values(), key=lambda clip: clip.start))
        return json_reply({"recipient": camera.show().recipient, "clips": list(views)})

    async def frame(request: web.Request) -> web.Response:
        try:
            jpegs = await engine.saver.run(lambda _: camera.shelf.frames(request.match_info["id"]))
            jpeg = jpegs[int(request.match_info["index"])]
        except (InputError, IndexError, FileNotFoundError):
            raise web.HTTPNotFound(text="there is no such frame") from None
        return web.Response(body=jpeg, content_type="image/jpeg", headers={"Cache-Control": "no-store"})

    async def find(_: web.Request) -> web.Response:
        await camera.footage.cut_now()
        return done()

    async def approve(request: web.Request) -> web.Response:
        approval = await read_json(request, Approval)
        await camera.describer.approve(approval.ids, approval.recipient)
        return done()

    async def discard(request: web.Request) -> web.Response:
        await camera.discard((await read_json(request, Selection)).ids)
        return done()

    return [
        web.get("/api/camera", show),
        web.patch("/api/camera", change),
        web.post("/api/stills", add_still),
        web.get("/api/clips", clips),
        web.get("/api/clips/{id}/{index:[0-9]}.jpg", frame),
        web.post("/api/clips/find", find),
        web.post("/api/clips/approve", approve),
        web.post("/api/clips/discard", discard),
    ]
