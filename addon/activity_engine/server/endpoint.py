"""The routes that choose the home's model, and show what it has been sent. docs/camera.md describes each."""

import asyncio
import random

import msgspec
from aiohttp import web

from sensor_bridge.errors import InputError

from ..camera.prompts import CHECK, COLOURS, Disc
from ..camera.reel import CLIP_FRAMES
from ..language import Endpoint
from ..live.engine import Engine
from ..live.language import set_endpoint
from .bodies import json_reply, read_json

_LATEST_CALLS = 200


class Choice(msgspec.Struct, forbid_unknown_fields=True):
    endpoint: Endpoint
    key: str | None = None
    """None keeps the key, if the address stays."""

    def __post_init__(self) -> None:
        self.key = self.key and self.key.strip()
        if self.key and not (self.key.isascii() and self.key.isprintable() and len(self.key) <= 4096):
            raise ValueError("the key is too long or holds characters that no key has; copy it again")


def endpoint_routes(engine: Engine) -> list[web.RouteDef]:
    language = engine.language

    async def choose(request: web.Request) -> web.Response:
        choice, old = await read_json(request, Choice), language.endpoint
        # Limits and consents can be changed while the model is out of reach.
        if old and old.recipient == choice.endpoint.recipient and choice.key is None:
            await engine.change(lambda home: set_endpoint(home, choice.endpoint), relearn=False)
        else:
            colour = random.choice(list(COLOURS))
            clip = [await asyncio.to_thread(_draw, colour)] * CLIP_FRAMES
            seen, adopt = await language.try_out(choice.endpoint, choice.key, CHECK, Disc, clip)
            if colour not in seen.colour.lower():
                raise InputError(f"the model did not recognise a {colour} disc; choose one that can see pictures")
            await engine.change(adopt, relearn=False)
        engine.camera.describer.start_afresh()
        return web.Response(status=204)

    async def remove(_: web.Request) -> web.Response:
        await engine.change(lambda home: set_endpoint(home, None), relearn=False)
        return web.Response(status=204)

    async def calls(_: web.Request) -> web.Response:
        return json_reply(await language.in_ledger(lambda calls: calls.latest(_LATEST_CALLS)))

    return [web.put("/api/endpoint", choose), web.delete("/api/endpoint", remove), web.get("/api/calls", calls)]


def _draw(colour: str) -> bytes:
    from ..pictures import disc

    return disc(COLOURS[colour])
