"""The engine's end of the uplink: takes frames from sensor bridges, and tells each what to read."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast

from aiohttp import WSCloseCode, WSMsgType, web
from msgspec import Struct

from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames
from sensor_bridge.messages import (
    HEARTBEAT_SECONDS,
    PROTOCOL,
    Assignment,
    Batch,
    CaughtUp,
    Device,
    DeviceStatus,
    DriverOffer,
    FromBridge,
    FromEngine,
    Hello,
    Ping,
    Pong,
    Refusal,
    Status,
)
from sensor_bridge.packing import pack, unpack

from .rates import Rate

LARGEST_MESSAGE_BYTES = 16_000_000
REMEMBERED_RUNS = 256
REPORTED_PROBLEMS = 20

_log = logging.getLogger(__name__)


class BridgeReport(Struct):
    name: str
    drivers: list[DriverOffer]
    devices: list[DeviceStatus]


@dataclass(eq=False)
class _Link:
    """One connection. Replies are queued, so that a bridge that has stalled holds nobody else up."""

    socket: web.WebSocketResponse
    name: str = ""
    run: str = ""
    status: Status = field(default_factory=Status)
    replies: asyncio.Queue[FromEngine] = field(default_factory=asyncio.Queue)
    problems: set[str] = field(default_factory=set)

    def refuse(self, reason: str, *, final: bool = False) -> None:
        if final or (reason not in self.problems and len(self.problems) < REPORTED_PROBLEMS):
            self.problems.add(reason)
            _log.warning("Bridge %s: %s", self.name, reason)
            self.replies.put_nowait(Refusal(reason, final))

    async def send_replies(self) -> None:
        with suppress(ConnectionError):
            while True:
                reply = await self.replies.get()
                await self.socket.send_bytes(pack(reply))
                if isinstance(reply, Refusal) and reply.final:
                    await self.socket.close(code=WSCloseCode.POLICY_VIOLATION)


class Bridges:
    """The connected bridges. `receive(sensor_id, room, frames)` gets each batch once, on this clock.

    `caught_up(bridge, time)` is told when a bridge has delivered all up to a time.
    """

    def __init__(
        self, receive: Callable[[str, str, Frames], None], caught_up: Callable[[str, float], None] = lambda *_: None
    ) -> None:
        self._receive, self._caught_up = receive, caught_up
        self._devices: list[Device] = []
        self._resting: set[str] = set()
        self._withdrawn: set[tuple[str, str]] = set()
        self._links: set[_Link] = set()
        self._named: dict[str, _Link] = {}
        self._delivered: dict[str, int] = {}

    async def uplink(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            heartbeat=HEARTBEAT_SECONDS, max_msg_size=LARGEST_MESSAGE_BYTES, timeout=1, compress=False
        )
        await socket.prepare(request)
        link, rate = _Link(socket), Rate("messages from a bridge", 200, 10_000)
        self._links.add(link)
        replying = asyncio.create_task(link.send_replies())
        try:
            async for message in socket:
                if message.type is WSMsgType.BINARY:
                    self._hear(link, message.data)
                await rate.pace()
        finally:
            replying.cancel()
            self._links.remove(link)
            if self._named.get(link.name) is link:
                del self._named[link.name]
        return socket

    def report(self) -> list[BridgeReport]:
        return [
            BridgeReport(name, link.status.drivers, link.status.devices) for name, link in sorted(self._named.items())
        ]

    def configure(self, devices: list[Device]) -> None:
        before, after = ({(device.id, device.room) for device in some} for some in (self._devices, devices))
        self._devices, self._withdrawn = list(devices), (self._withdrawn | before) - after
        for link in self._named.values():
            self._assign(link)

    def rest(self, devices: set[str]) -> None:
        """These are closed for now, so that a paused room's microphone is not even listening."""
        if devices != self._resting:
            self._resting = devices
            for link in self._named.values():
                self._assign(link)

    async def close(self) -> None:
        await asyncio.gather(*(link.socket.close(code=WSCloseCode.GOING_AWAY, drain=False) for link in self._links))

    def _hear(self, link: _Link, data: bytes) -> None:
        try:
            message = unpack(data, cast(type[object], FromBridge))
        except InputError as error:
            link.refuse(f"unreadable message: {error}")
            return
        match message:
            case Hello() if not link.run:
                self._greet(link, message)
            case _ if self._named.get(link.name) is not link:
                pass  # It was refused or replaced, or never said hello.
            case Status():
                link.status = message
            case CaughtUp(until):
                self._caught_up(link.name, until)
            case Ping(sent):
                link.replies.put_nowait(Pong(sent, time.time(), self._delivered.get(link.run, 0)))
            case Batch(number) if number > self._delivered.get(link.run, 0):
                self._deliver(link, message)

    def _greet(self, link: _Link, hello: Hello) -> None:
        link.name, link.run = hello.name, hello.run
        if hello.protocol != PROTOCOL:
            older = "bridge" if hello.protocol < PROTOCOL else "engine"
            reason = f"the bridge speaks protocol {hello.protocol} and the engine {PROTOCOL}; update the {older}"
            link.refuse(reason, final=True)
            return
        if previous := self._named.get(link.name):
            previous.refuse(f"another bridge named {link.name} has connected; give each its own name", final=True)
        self._named[link.name] = link
        self._assign(link)

    def _assign(self, link: _Link) -> None:
        own = [device for device in self._devices if device.bridge == link.name and device.id not in self._resting]
        link.replies.put_nowait(Assignment(own))

    def _deliver(self, link: _Link, batch: Batch) -> None:
        self._delivered.pop(link.run, None)  # Moves the run to the end, so the stalest is forgotten first.
        self._delivered[link.run] = batch.number
        if len(self._delivered) > REMEMBERED_RUNS:
            del self._delivered[next(iter(self._delivered))]
        for reading in batch.readings:
            if (reading.sensor.rpartition("_")[0], reading.room) in self._withdrawn:
                continue  # Still under way when its device was removed, and would bring the sensor back.
            try:
                self._receive(reading.sensor, reading.room, reading.frames)
            except InputError as error:
                link.refuse(f"{reading.sensor}: {error}")
