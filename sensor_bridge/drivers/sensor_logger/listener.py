"""Receives Sensor Logger's pushes. Its token allows nothing but sending this one device's readings."""

import asyncio
import hmac
import math
import re
from contextlib import suppress

from aiohttp import web

from sensor_bridge import clock
from sensor_bridge.driver import Options, Stream
from sensor_bridge.drivers.sensor_logger.motion import MotionParser
from sensor_bridge.drivers.sensor_logger.pushes import Push, decode_push, series_of
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames

SHORTEST_TOKEN = 16
LARGEST_PUSH_BYTES = 4_000_000
WAIT_SECONDS = 0.5
OVERTAKING_SECONDS = 1.5
MOST_WAITING = 16
TRUSTED_LAG_SECONDS = 5.0


class Session:
    """One recording on the phone: puts its pushes in order, once each, on the bridge's clock."""

    def __init__(self, signs: str) -> None:
        self._parser = MotionParser(signs)
        self._waiting: dict[int, tuple[float, Push]] = {}
        self._next_id: int | None = None
        self._clock_offset: float | None = None
        self._latest = -math.inf

    def add(self, push: Push, arrival: float) -> None:
        self._waiting.setdefault(push.message_id, (arrival, push))

    def release(self, now: float) -> list[Frames]:
        """Frames that are due. A push that overtook another waits a little for it."""
        released = []
        for number, (arrival, push) in sorted(self._waiting.items()):
            overtook = self._next_id is not None and number > self._next_id
            if overtook and now - arrival < OVERTAKING_SECONDS and len(self._waiting) < MOST_WAITING:
                break
            del self._waiting[number]
            self._next_id = max(number + 1, self._next_id or 0)
            if (frames := self._parser.feed(series_of([push]))) and (fresh := self._retime(frames, arrival)):
                released.append(fresh)
        return released

    def _retime(self, frames: Frames, arrival: float) -> Frames:
        """Believes the phone's clock unless it starts far behind or puts a reading in the future."""
        lag = arrival - frames.t[-1]
        if self._clock_offset is None:
            self._clock_offset = lag if lag > TRUSTED_LAG_SECONDS else 0
        self._clock_offset = min(self._clock_offset, lag)
        t = frames.t + self._clock_offset
        fresh = t > max(self._latest, 0)
        self._latest = max(self._latest, t[-1])
        return frames.retimed(t) if fresh[0] else frames.retimed(t)[fresh]


class Listener:
    def __init__(self, token: str, signs: str) -> None:
        self._token = token
        self._signs = signs
        self._session_id = ""
        self._session = Session(signs)
        self._pushed = asyncio.Event()

    async def receive(self, request: web.BaseRequest) -> web.Response:
        offered = request.headers.get("Authorization", "").removeprefix("Bearer ") or request.path.strip("/")
        if not (offered.isascii() and hmac.compare_digest(offered, self._token)):
            return web.Response(status=401, text="The token is missing or wrong.")
        try:
            push = decode_push(await request.clone(client_max_size=LARGEST_PUSH_BYTES).read())
        except InputError as error:
            return web.Response(status=400, text=str(error))
        if push.session_id != self._session_id:
            self._session_id, self._session = push.session_id, Session(self._signs)
        self._session.add(push, clock.now())
        self._pushed.set()
        return web.Response()

    async def next_frames(self) -> list[Frames]:
        with suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                await self._pushed.wait()
        self._pushed.clear()
        return self._session.release(clock.now())


def stream(address: str, options: Options) -> Stream:
    if not re.fullmatch(rf"[\w-]{{{SHORTEST_TOKEN},}}", options["token"], re.ASCII):
        raise InputError(f"set the token option to at least {SHORTEST_TOKEN} letters and digits of your choice")
    if not (where := re.fullmatch(r"(.+):(\d{1,5})", address)):
        raise InputError("the address must be host:port, such as 0.0.0.0:8771")
    listener = Listener(options["token"], options["signs"])
    with asyncio.Runner() as loop:
        server = loop.run(_set_up(listener))
        try:
            loop.run(web.TCPSite(server, where[1], int(where[2])).start())
            while True:
                yield loop.run(listener.next_frames())
        finally:
            loop.run(server.cleanup())


async def _set_up(listener: Listener) -> web.ServerRunner:
    # No access log, as the token may be in the path.
    server = web.ServerRunner(web.Server(listener.receive, access_log=None), shutdown_timeout=0.5)
    await server.setup()
    return server
