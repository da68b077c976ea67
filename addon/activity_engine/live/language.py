"""The home's one way to a model: every call is within the settings, under the daily cap, and in the ledger."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

import msgspec

from ..home import Home
from ..language import Dialect, Endpoint, Model, ModelError, Tokens
from ..store.calls import Calls, Usage
from .board import Board
from .saver import Saver

T = TypeVar("T")
Permit = Callable[[], Awaitable[None]]
"""Awaited before each call. Raises a ModelError to call it off."""

_ACCESS = "model_access"


class _Access(msgspec.Struct, frozen=True):
    """Kept apart from the settings, which clients can read. It holds for one address only."""

    url: str = ""
    key: str = ""
    dialects: dict[str, Dialect] = {}


class Language:
    def __init__(self, home: Home, saver: Saver, board: Board) -> None:
        self._saver, self._board = saver, board
        self._turn = asyncio.Lock()
        self._count(Calls(home.database))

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
            await self._saver.run(lambda home: _remember_dialect(home, model))
            return answer

    async def try_out(
        self, endpoint: Endpoint, key: str | None, prompt: str, reply_type: type[T], images: Sequence[bytes]
    ) -> tuple[T, Callable[[Home], None]]:
        """Ask an endpoint that is not the home's yet. Gives its answer, and the change that adopts it."""
        model = Model(endpoint, (await self._access(endpoint)).key if key is None else key, Dialect(), waits=())
        answer = await model.ask(prompt, reply_type, images, _Ledger(self, endpoint, "check"))

        def adopt(home: Home) -> None:
            with home.database.transaction():
                set_endpoint(home, endpoint)
                home.records.set_fact(_ACCESS, _Access(endpoint.url, model.key, {endpoint.model: model.dialect}))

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
        return await self._saver.run(lambda home: _access_to(home, endpoint))


def set_endpoint(home: Home, endpoint: Endpoint | None) -> None:
    """The key is kept only for as long as its address is."""
    with home.database.transaction():
        home.configure({"endpoint": msgspec.to_builtins(endpoint)})
        home.records.set_fact(_ACCESS, _access_to(home, endpoint) if endpoint else _Access())


def _access_to(home: Home, endpoint: Endpoint) -> _Access:
    access = home.records.fact(_ACCESS, _Access, _Access())
    return access if access.url == endpoint.url else _Access(endpoint.url)


def _remember_dialect(home: Home, model: Model) -> None:
    with home.database.transaction():
        access = home.records.fact(_ACCESS, _Access, _Access())
        if access.url in ("", model.endpoint.url):
            home.records.set_fact(
                _ACCESS, _Access(model.endpoint.url, access.key, {model.endpoint.model: model.dialect})
            )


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
