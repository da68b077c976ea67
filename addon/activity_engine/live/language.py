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

_ACCESS = "model_access"


class _Access(msgspec.Struct, frozen=True):
    """Kept apart from the settings, which clients can read. It holds for one address only."""

    url: str = ""
    key: str = ""
    dialects: dict[str, Dialect] = {}


class Language:
    def __init__(self, saver: Saver, board: Board) -> None:
        self._saver, self._board = saver, board
        self._turn = asyncio.Lock()

    @property
    def endpoint(self) -> Endpoint | None:
        return self._board.outline.settings.endpoint

    async def ask(
        self,
        prompt: str,
        reply_type: type[T],
        images: Sequence[bytes] = (),
        *,
        purpose: str = "names",
        before_each_call: Callable[[Endpoint], Awaitable[None]] | None = None,
    ) -> T:
        """The model's answer as this struct, or a ModelError. Requests wait their turn. The images are JPEGs."""
        endpoint = self.endpoint

        async def permit(endpoint: Endpoint) -> None:
            if endpoint != self.endpoint:
                raise ModelError("the model's settings changed while the request was waiting")
            if before_each_call:
                await before_each_call(endpoint)

        if not endpoint:
            raise ModelError("no model has been set up")
        async with self._turn:
            access = await self._access(endpoint)
            model = Model(endpoint, access.key, access.dialects.get(endpoint.model, Dialect()))
            answer = await model.ask(prompt, reply_type, images, _Ledger(self, endpoint, purpose, permit))
            if endpoint == self.endpoint:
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
                home.configure({"endpoint": msgspec.to_builtins(endpoint)})
                home.records.set_fact(_ACCESS, _Access(endpoint.url, model.key, {endpoint.model: model.dialect}))

        return answer, adopt

    async def usage(self) -> Usage:
        return await self.in_ledger(lambda calls: calls.usage(self.midnight()))

    async def in_ledger(self, action: Callable[[Calls], T]) -> T:
        return await self._saver.run(lambda home: action(Calls(home.database)))

    def midnight(self) -> float:
        now = datetime.now(self._board.outline.settings.zone)
        return now.replace(hour=0, minute=0, second=0, microsecond=0).timestamp()

    async def _access(self, endpoint: Endpoint) -> _Access:
        return await self._saver.run(lambda home: _access_to(home, endpoint))


def remove_endpoint(home: Home) -> None:
    with home.database.transaction():
        home.configure({"endpoint": None})
        home.records.set_fact(_ACCESS, _Access())


def _access_to(home: Home, endpoint: Endpoint) -> _Access:
    access = home.records.fact(_ACCESS, _Access, _Access())
    return access if access.url == endpoint.url else _Access(endpoint.url)


def _remember_dialect(home: Home, model: Model) -> None:
    with home.database.transaction():
        access = _access_to(home, model.endpoint)
        home.records.set_fact(_ACCESS, msgspec.structs.replace(access, dialects={model.endpoint.model: model.dialect}))


@dataclass
class _Ledger:
    language: Language
    endpoint: Endpoint
    purpose: str
    permit: Callable[[Endpoint], Awaitable[None]] | None = None

    async def open(self, image_count: int) -> int:
        if self.permit:
            await self.permit(self.endpoint)
        entry = (time.time(), self.language.midnight(), self.endpoint, self.purpose, image_count)
        return await self.language.in_ledger(lambda calls: calls.open(*entry))

    async def close(self, call: int, tokens: Tokens, problem: str | None) -> None:
        await self.language.in_ledger(lambda calls: calls.close(call, tokens, problem))
