"""The engine's API, as docs/api.md describes it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import Any

import aiohttp
import probatio

from .care.models import CareChange
from .errors import (
    CannotConnectError,
    EngineTooNewError,
    EngineTooOldError,
    RefusedError,
    UnexpectedReplyError,
    WrongTokenError,
)
from .models import Bridge, Episode, Info, Message, RoomChange, Settings, Snapshot

PROTOCOL = 1
TIMEOUT = 10
QUESTIONS_TIMEOUT = 300  # Finding them gives way to everything else on the engine's machine.
HEARTBEAT = 20
_EXPLAINED = {400, 413, 429, 500}  # The engine names the cause of these, such as a full disk.


def parser[T](model: type[T]) -> Callable[[Any], T]:
    return probatio.DataclassSchema(model, extra=probatio.REMOVE_EXTRA)


def list_parser[T](model: type[T]) -> Callable[[Any], list[T]]:
    parse = parser(model)
    return lambda items: list(map(parse, items))


_INFO = parser(Info)
_BRIDGES = list_parser(Bridge)
_SNAPSHOT = parser(Snapshot)
_SETTINGS: Callable[[Any], Settings] = probatio.TypedDictSchema(Settings, extra=probatio.ALLOW_EXTRA)
_MESSAGES: dict[str, Callable[[Any], Message]] = {
    "snapshot": _SNAPSHOT,
    "now": parser(RoomChange),
    "episode": parser(Episode),
    "care": parser(CareChange),
}


@contextmanager
def _as_engine_errors() -> Iterator[None]:
    try:
        yield
    except aiohttp.ClientResponseError as error:
        if error.status == HTTPStatus.UNAUTHORIZED:
            raise WrongTokenError from error
        raise UnexpectedReplyError(f"{error.status} {error.message}") from error
    except (aiohttp.ClientError, TimeoutError) as error:
        raise CannotConnectError(str(error) or "timeout") from error
    except (probatio.Invalid, ValueError, LookupError, TypeError) as error:
        raise UnexpectedReplyError(str(error)) from error


class Stream:
    """An open connection: changes come from the engine, and entity states go to it."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket

    async def snapshot(self) -> Snapshot:
        """The first message."""
        with _as_engine_errors():
            return _SNAPSHOT(await self._socket.receive_json(timeout=TIMEOUT))

    async def __aiter__(self) -> AsyncIterator[Message]:
        with _as_engine_errors():
            async for frame in self._socket:
                if frame.type is aiohttp.WSMsgType.TEXT:
                    message = frame.json()
                    if parse := _MESSAGES.get(message["type"]):
                        yield parse(message)

    async def send_states(self, states: Mapping[str, str]) -> None:
        # The reading side notices a lost connection, and the next one starts with every state.
        with suppress(ConnectionError):
            await self._socket.send_json({"type": "states", "states": states})

    async def close(self) -> None:
        await self._socket.close()


class EngineClient:
    """Requests to one engine. Every failure is an `EngineError`."""

    def __init__(self, session: aiohttp.ClientSession, url: str, token: str) -> None:
        self._session = session
        self._api = f"{url}/api"
        self._headers = {aiohttp.hdrs.AUTHORIZATION: f"Bearer {token}"}

    async def info(self) -> Info:
        """Who the engine is, provided that the two sides share a protocol."""
        info = await self.request("GET", "info", _INFO)
        if PROTOCOL in info.protocols:
            return info
        if max(info.protocols, default=0) < PROTOCOL:
            raise EngineTooOldError(info.version)
        raise EngineTooNewError(info.version)

    async def settings(self) -> Settings:
        return await self.request("GET", "settings", _SETTINGS)

    async def change_settings(self, changes: Mapping[str, object]) -> Settings:
        return await self.request("PATCH", "settings", _SETTINGS, changes)

    async def bridges(self) -> list[Bridge]:
        return await self.request("GET", "bridges", _BRIDGES)

    async def questions(self, count: int) -> list[Any]:
        return await self.request("GET", f"questions?count={count}", list, seconds=QUESTIONS_TIMEOUT)

    async def answer(self, answer: Mapping[str, str]) -> None:
        await self.post("answers", [answer])

    async def answer_now(self, answer: Mapping[str, str]) -> None:
        await self.post("answers/now", answer)

    async def rename(self, node_id: str, name: str) -> None:
        await self.post("rename", {"id": node_id, "name": name})

    async def merge(self, activity_id: str, into: str) -> None:
        await self.post("merge", {"id": activity_id, "into": into})

    async def stream(self) -> Stream:
        with _as_engine_errors():
            async with asyncio.timeout(TIMEOUT):
                socket = await self._session.ws_connect(
                    f"{self._api}/stream", headers=self._headers, heartbeat=HEARTBEAT
                )
        return Stream(socket)

    async def post(self, path: str, body: object) -> None:
        await self.request("POST", path, lambda _: None, body)

    async def request[T](
        self, method: str, path: str, parse: Callable[[Any], T], body: object = None, seconds: int | None = None
    ) -> T:
        content: dict[str, Any] = {"data" if isinstance(body, bytes) else "json": body}
        with _as_engine_errors():
            async with (
                asyncio.timeout(seconds or TIMEOUT),
                self._session.request(method, f"{self._api}/{path}", headers=self._headers, **content) as reply,
            ):
                if reply.status in _EXPLAINED and reply.content_type == "application/json":
                    raise RefusedError((await reply.json())["error"])
                reply.raise_for_status()
                return parse(None if reply.status == HTTPStatus.NO_CONTENT else await reply.json())
