"""The WebSocket to Home Assistant: a snapshot and then changes go out, entity states come in."""

import asyncio
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from ..live.engine import Engine
from ..live.messages import Message
from .rates import Rate

_LARGEST_MESSAGE = 4 * 1024**2


class Incoming(msgspec.Struct):
    type: str
    states: dict[str, str] = {}


class Stream:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._sockets: set[web.WebSocketResponse] = set()
        self._source: web.WebSocketResponse | None = None

    async def follow(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(heartbeat=20, timeout=1, max_msg_size=_LARGEST_MESSAGE, compress=False)
        await socket.prepare(request)
        outbox: asyncio.Queue[Message] = asyncio.Queue()
        outbox.put_nowait(self._engine.board.snapshot())
        self._engine.board.listeners.add(outbox.put_nowait)
        self._sockets.add(socket)
        sender = asyncio.create_task(_send(socket, outbox))
        try:
            await self._receive(socket)
        finally:
            sender.cancel()
            self._sockets.remove(socket)
            self._engine.board.listeners.remove(outbox.put_nowait)
            # A dead socket may be noticed only after its successor has taken over.
            if self._source is socket:
                self._engine.lose_states()
        return socket

    async def close(self) -> None:
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in self._sockets))

    async def _receive(self, socket: web.WebSocketResponse) -> None:
        rate = Rate("states", 2000, 20_000)
        async for message in socket:
            await rate.pace()
            if message.type is not WSMsgType.TEXT:
                continue
            try:
                incoming = msgspec.json.decode(message.data, type=Incoming)
            except msgspec.DecodeError as error:
                await socket.close(code=WSCloseCode.INVALID_TEXT, message=str(error).encode("ascii", "replace")[:120])
                return
            if incoming.type == "states":
                self._source = socket
                self._engine.receive_states(incoming.states)
                rate.count(max(len(incoming.states) - 1, 0))  # The message has counted as one.


async def _send(socket: web.WebSocketResponse, outbox: asyncio.Queue[Message]) -> None:
    with suppress(ConnectionError):
        while True:
            await socket.send_frame(msgspec.json.encode(await outbox.get()), WSMsgType.TEXT)
