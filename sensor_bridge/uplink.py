"""The bridge's end of the uplink: delivers frames to an engine, once each, through outages."""

import asyncio
import logging
import math
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import cast

import aiohttp

from sensor_bridge import clock
from sensor_bridge.backoff import Backoff
from sensor_bridge.errors import InputError
from sensor_bridge.messages import (
    HEARTBEAT_SECONDS,
    PROTOCOL,
    TICK,
    Assignment,
    CaughtUp,
    Device,
    FromEngine,
    Hello,
    Ping,
    Pong,
    Reading,
    Refusal,
    Status,
)
from sensor_bridge.outbox import Outbox
from sensor_bridge.packing import pack, unpack

BATCH_SECONDS = TICK
LONGEST_LAG_SECONDS = 0.25  # Frames that come later, as a phone's do, are not waited for.
LAG_MARGIN_SECONDS = 0.02
PING_SECONDS = 2.0
LONGEST_RETRY_SECONDS = 5.0
PARTING_SECONDS = 5.0

_log = logging.getLogger(__name__)


class Uplink:
    """A connection that mends itself. `assign` is called with this bridge's devices whenever they change."""

    def __init__(
        self, url: str, token: str, name: str, assign: Callable[[list[Device]], None] = lambda _: None
    ) -> None:
        self.status = Status()
        self.synchronised = asyncio.Event()
        self._url = url.rstrip("/")
        self._token = token
        self._hello = Hello(PROTOCOL, name, run=secrets.token_hex(8))
        self._assign = assign
        self._outbox = Outbox()
        self._clock_offset = 0.0
        self._sealed = asyncio.Event()
        self._confirmed = asyncio.Event()
        self._last_problem = ""
        self._lags = deque([0.0], maxlen=6)
        """For each recent batch, the longest after its tick that a driver handed over a frame."""
        self._caught_up: CaughtUp | None = None

    def send(self, reading: Reading) -> None:
        """Queues frames that are timed by `clock.now`. Never blocks, and is safe to call from any thread."""
        self._outbox.add(reading)
        if len(reading.frames):
            first, now = reading.frames.t.item(0) + self._clock_offset, clock.now() + self._clock_offset
            if (lag := now - math.ceil(first / BATCH_SECONDS) * BATCH_SECONDS) < LONGEST_LAG_SECONDS:
                self._lags[-1] = max(self._lags[-1], max(lag, 0) + LAG_MARGIN_SECONDS)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Keeps the link up during the block, which ends in InputError if the engine refuses this bridge."""
        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._stay_connected()), group.create_task(self._batch())]
                yield
                await self._await_delivery()
                for task in tasks:
                    task.cancel()
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _await_delivery(self) -> None:
        with suppress(TimeoutError):
            while self._outbox:
                self._confirmed.clear()
                await asyncio.wait_for(self._confirmed.wait(), PARTING_SECONDS)
        if self._outbox:
            raise InputError(f"{self._url}: the engine did not take the last frames")

    async def _batch(self) -> None:
        """Seals a batch as each of the engine's ticks ends, once the drivers have had their usual time for it."""
        while True:
            now, lag = clock.now() + self._clock_offset, max(self._lags)
            tick = (now // BATCH_SECONDS + 1) * BATCH_SECONDS
            await asyncio.sleep(tick + lag - now)
            self._lags.append(0.0)
            if self.synchronised.is_set():
                self._outbox.seal(self._clock_offset)
                self._caught_up = CaughtUp(tick) if lag else None  # With nothing streaming, nobody should wait.
            self._sealed.set()

    async def _stay_connected(self) -> None:
        backoff = Backoff(LONGEST_RETRY_SECONDS)
        async with aiohttp.ClientSession(
            headers={"Authorization": f"Bearer {self._token}"},
            timeout=aiohttp.ClientTimeout(HEARTBEAT_SECONDS),
        ) as session:
            while True:
                try:
                    await self._converse(session)
                    problem = "the connection closed"
                except (aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError) as error:
                    raise InputError(f"{self._url}: not an address such as http://host:port") from error
                except aiohttp.WSServerHandshakeError as error:
                    if error.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                        raise InputError(f"{self._url}: the engine refused the token") from error
                    problem = f"it answers HTTP {error.status}"
                except (aiohttp.ClientError, OSError) as error:
                    problem = str(error) or "it does not answer"
                if problem != self._last_problem:
                    _log.warning("Waiting for the engine at %s: %s", self._url, problem)
                self._last_problem = problem
                await asyncio.sleep(backoff.after_failure())

    async def _converse(self, session: aiohttp.ClientSession) -> None:
        async with session.ws_connect(f"{self._url}/api/uplink", heartbeat=HEARTBEAT_SECONDS) as socket:
            await socket.send_bytes(pack(self._hello))
            talking = asyncio.create_task(self._talk(socket))
            try:
                async for message in socket:
                    if message.type is aiohttp.WSMsgType.BINARY:
                        self._hear(message.data)
            finally:
                talking.cancel()

    async def _talk(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        sent, reported, next_ping = 0, None, 0.0
        with suppress(ConnectionError):  # The reader sees it too, and reconnects.
            while True:
                self._sealed.clear()
                if clock.now() >= next_ping:
                    next_ping = clock.now() + PING_SECONDS
                    await socket.send_bytes(pack(Ping(clock.now())))
                if self.status != reported:
                    reported = self.status
                    await socket.send_bytes(pack(reported))
                if batch := self._outbox.next_after(sent):
                    sent, packed = batch
                    await socket.send_bytes(packed)
                elif caught_up := self._caught_up:
                    self._caught_up = None
                    await socket.send_bytes(pack(caught_up))
                else:
                    await self._sealed.wait()

    def _hear(self, data: bytes) -> None:
        try:
            message = unpack(data, cast(type[object], FromEngine))
        except InputError:
            return  # A newer engine may say things that this bridge does not know.
        match message:
            case Pong(sent, engine_time, delivered):
                clock.engine_offset = self._clock_offset = clock.corrected_offset(
                    self._clock_offset, sent=sent, engine_time=engine_time, received=clock.now()
                )
                self._outbox.confirm(delivered)
                self._confirmed.set()
                if self._last_problem or not self.synchronised.is_set():
                    _log.info("Connected to the engine at %s", self._url)
                self._last_problem = ""
                self.synchronised.set()
            case Assignment(devices):
                self._assign(devices)
            case Refusal(reason, final=True):
                raise InputError(f"{self._url}: {reason}")
            case Refusal(reason):
                _log.warning("The engine dropped frames: %s", reason)
