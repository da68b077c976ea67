"""Keeps a vision model's descriptions, and turns them into answers in the background."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..answers.description import Description
from ..naming import Ask
from ..store.descriptions import Descriptions

if TYPE_CHECKING:
    from .engine import Engine


class Namer:
    def __init__(self, engine: "Engine") -> None:
        self.ask: Ask | None = None
        """The home's language model, while it has one."""
        self._engine = engine
        self._wanted = asyncio.Event()

    async def describe(self, room: str, start: float, end: float, descriptions: Sequence[Description]) -> None:
        """They are stored when this returns. Describing a span a second time changes nothing."""
        await self._engine.saver.run(lambda home: Descriptions(home.database).add(room, start, end, descriptions))
        self._wanted.set()

    async def run(self) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
