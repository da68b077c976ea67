"""Notes when taught rooms are unfamiliar: time to offer for naming, and a sign that a room has changed."""

import time
from typing import TYPE_CHECKING

from ..episodes import Status
from ..store.diary import Diary, Stretch
from .containment import every
from .messages import Message, NowMessage

if TYPE_CHECKING:
    from .engine import Engine

_SAVE_EVERY = 60.0
_SHORTEST = 5.0  # Less is someone on their way from one activity to the next.


class Strangeness:
    def __init__(self, engine: "Engine") -> None:
        self._engine = engine
        self._since: dict[str, float] = {}
        self._unsaved: list[Stretch] = []
        engine.board.listeners.add(self._hear)
        engine.discretion.forgetters.append(self._forget)

    async def run(self) -> None:
        await every(_SAVE_EVERY, "Saving unfamiliar time", self._save)

    async def between(self, start: float, end: float) -> list[Stretch]:
        recent = [one for one in (*self._unsaved, *self._under_way()) if one.end > start and one.start < end]
        return await self._engine.saver.run(lambda home: Diary(home.database).unfamiliar(start, end)) + recent

    def _hear(self, message: Message) -> None:
        if not isinstance(message, NowMessage):
            return
        room, moment = message.room, message.now.since.timestamp()
        model = self._engine.board.models.get(room)
        if message.now.status is Status.UNFAMILIAR and model and model.recogniser:
            self._since.setdefault(room, moment)
        elif moment - (start := self._since.pop(room, moment)) >= _SHORTEST:
            self._unsaved.append(Stretch(room, start, moment))

    def _under_way(self) -> list[Stretch]:
        return [Stretch(room, start, time.time()) for room, start in self._since.items()]

    async def _save(self) -> None:
        stretches, self._unsaved = self._unsaved, []
        await self._engine.saver.run(lambda home: Diary(home.database).add_unfamiliar(stretches))

    async def _forget(self, *_: object) -> None:
        """All goes to the database, where the erasure that follows finds it."""
        self._unsaved += self._under_way()
        self._since = dict.fromkeys(self._since, time.time())
        await self._save()
