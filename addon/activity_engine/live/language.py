"""The home's one way to a model: every call is within the settings, under the daily cap, and in the ledger."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

import msgspec

from ..folder import write_whole
from ..home import Home
from ..language import Dialect, Endpoint, Model, ModelError, Tokens
from ..store.calls import Calls, Usage
from .board import Board
from .messages import Message
from .saver import Saver

T = TypeVar("T")
Permit = Callable[[], Awaitable[None]]
"""Awaited before each call. Raises a ModelError to call it off."""

_ACCESS = "model-token"


class _Access(msgspec.Struct, frozen=True):
    """For one address only. It has a file of its own: clients can read settings, and a database keeps old pages."""

    url: str = ""
    key: str = ""
    dialects: dict[str, Dialect] = {}


class Language:
    def __init__(self, home: Home, saver: Saver, board: Board) -> None:
        self._saver, self._board = saver, board
        self._turn = asyncio.Lock()
        self._count(Calls(home.database))
        self._url = self.endpoint and self.endpoint.url
        board.listeners.add(self._notice)

    @property
    def endpoint(self) -> Endpoint | None:
        return self._board.outline.settings.endpoint

    @property
    def usage(self) -> Usage:
        day, usage = self._counted
        return usage if day == self.midnight() else msgspec.structs.replace(usage, calls_today=0)

    @property
    def is_at_cap(self) -> bool:
        return self.endpoint is not None and self.usage.calls_today >= self.endpoint.daily_calls

    async def ask(
        self,
        prompt: str,
        reply_type: type[T],
        images: Sequence[bytes] = (),
        *,
        purpose: str = "names",
        permit: Permit | None = None,
    ) -> T:
        """The model's answer as this struct, or a ModelError. Requests wait their turn. The images are JPEGs."""
        endpoint = self.endpoint

        async def still_allowed() -> None:
            if permit:
                await permit()
            if endpoint != self.endpoint:
                raise ModelError("the model's settings changed while the request was waiting")

        if not endpoint:
            raise ModelError("no model has been set up")
        async with self._turn:
            access = await self._access(endpoint)
            model = Model(endpoint, access.key, access.dialects.get(endpoint.model, Dialect()))
            answer = await model.ask(prompt, reply_type, images, _Ledger(self, endpoint, purpose, still_allowed))
            if model.dialect != access.dialects.get(endpoint.model):
                await self._saver.run(lambda home: _remember_dialect(home, model))
            return answer

    async def try_out(
        self, endpoint: Endpoint, key: str | None, prompt: str, reply_type: type[T], images: Sequence[bytes]
    ) -> tuple[T, Callable[[Home], None]]:
        """Ask an endpoint that is not the home's yet. Gives its answer, and the change that adopts it."""
        model = Model(endpoint, (await self._access(endpoint)).key if key is None else key, Dialect(), waits=())
        answer = await model.ask(prompt, reply_type, images, _Ledger(self, endpoint, "check"))

        def adopt(home: Home) -> None:
            set_endpoint(home, endpoint)
            _store(home, _Access(endpoint.url, model.key, {endpoint.model: model.dialect}))

        return answer, adopt

    async def in_ledger(self, action: Callable[[Calls], T]) -> T:
        def act(home: Home) -> T:
            result = action(calls := Calls(home.database))
            self._count(calls)
            return result

        return await self._saver.run(act)

    def midnight(self) -> float:
        now = datetime.now(self._board.outline.settings.zone)
        return now.replace(hour=0, minute=0, second=0, microsecond=0).timestamp()

    def _count(self, calls: Calls) -> None:
        day = self.midnight()
        self._counted = day, calls.usage(day)

    async def _access(self, endpoint: Endpoint) -> _Access:
        access = await self._saver.run(_stored)
        return access if access.url == endpoint.url else _Access()

    def _notice(self, _: Message) -> None:
        """The address can also be changed with the other settings."""
        if self._url != (url := self.endpoint and self.endpoint.url):
            self._url = url
            self._saver.start(_drop_stale_access)


def set_endpoint(home: Home, endpoint: Endpoint | None) -> None:
    home.configure({"endpoint": msgspec.to_builtins(endpoint)})
    _drop_stale_access(home)


def _stored(home: Home) -> _Access:
    try:
        return msgspec.json.decode((home.folder / _ACCESS).read_bytes(), type=_Access)
    except (FileNotFoundError, msgspec.DecodeError):
        return _Access()


def _store(home: Home, access: _Access) -> None:
    write_whole(home.folder / _ACCESS, msgspec.json.encode(access))


def _drop_stale_access(home: Home) -> None:
    endpoint = home.outline().settings.endpoint
    if not endpoint or endpoint.url != _stored(home).url:
        (home.folder / _ACCESS).unlink(missing_ok=True)


def _remember_dialect(home: Home, model: Model) -> None:
    if (access := _stored(home)).url in ("", model.endpoint.url):
        _store(home, _Access(model.endpoint.url, access.key, {model.endpoint.model: model.dialect}))


@dataclass
class _Ledger:
    language: Language
    endpoint: Endpoint
    purpose: str
    permit: Permit | None = None

    async def open(self, image_count: int) -> int:
        if self.permit:
            await self.permit()
        entry = (time.time(), self.language.midnight(), self.endpoint, self.purpose, image_count)
        return await self.language.in_ledger(lambda calls: calls.open(*entry))

    async def close(self, call: int, tokens: Tokens, problem: str | None) -> None:
        await self.language.in_ledger(lambda calls: calls.close(call, tokens, problem))
