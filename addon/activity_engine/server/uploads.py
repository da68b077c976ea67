"""The route that takes a recording, as `import` has read it. docs/api.md describes it."""

import asyncio

import numpy as np
from aiohttp import web

from sensor_bridge.errors import InputError
from sensor_bridge.frames import LATEST_TIME
from sensor_bridge.packing import unpack

from ..features import History
from ..live.engine import Engine
from .bodies import MB, read_body

_LARGEST = 512 * MB


def upload_routes(engine: Engine) -> list[web.RouteDef]:
    turn = asyncio.Lock()  # There may be memory for only one.

    async def add(request: web.Request) -> web.Response:
        async with turn:
            history = _checked(unpack(await read_body(request, _LARGEST), History))
            await engine.change(lambda home: home.import_history(history))
        return web.Response(status=204)

    return [web.post("/api/history", add)]


def _checked(history: History) -> History:
    """An array with no values can claim any length, and one of the wrong kind would spoil all later learning."""
    if not _are_times(np.array([history.start, history.end])):
        raise InputError("the history's start and end must be Unix times, in order")
    for id, log in history.states.items():
        if not (_are_times(log.t) and _is(log.numbers, "f", log.t.shape) and _is(log.words, "U", log.t.shape)):
            raise InputError(f"{id[:255]!r} needs times in order, and a number and a word for each")
    for id, one in history.signals.items():
        if not (_are_times(one.t) and _is(one.values, "f", (len(one), len(one.names)))):
            raise InputError(f"{id[:255]!r} needs times in order, and a number for each time and name")
    return history


def _are_times(t: np.ndarray) -> bool:
    return _is(t, "f", (t.size,)) and bool((np.diff(t, prepend=0, append=LATEST_TIME) >= 0).all())


def _is(array: np.ndarray, kind: str, shape: tuple[int, ...]) -> bool:
    return (array.dtype.kind, array.shape) == (kind, shape)
