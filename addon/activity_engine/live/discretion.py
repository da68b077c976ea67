"""Pausing, switching sensors off, and forgetting."""

import time
from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING

from sensor_bridge.errors import InputError

from .. import cache
from ..features import Spans
from ..home import Home
from ..privacy import EVERYWHERE, censor
from ..store.erasure import Erasure

if TYPE_CHECKING:
    from .engine import Engine

Forgetter = Callable[[str, float, float], Awaitable[None]]


class Discretion:
    def __init__(self, engine: "Engine") -> None:
        self.forgetters: list[Forgetter] = []
        """For whatever is kept outside the database's tables. Each is given the room, the start and the end."""
        self._engine = engine

    async def pause(self, room: str, paused: bool) -> None:
        def change(home: Home) -> None:
            with home.database.transaction():
                if paused:
                    home.blanks.pause(room, home.outline().all_sensors, time.time())
                else:
                    home.blanks.resume(room, time.time())

        await self._engine.change(change, relearn=False)

    async def switch(self, used: Mapping[str, bool]) -> None:
        def change(home: Home) -> None:
            with home.database.transaction():
                if unknown := used.keys() - {sensor.id for sensor in home.outline().all_sensors}:
                    raise InputError(f"this home has no sensor {min(unknown)[:80]!r}")
                home.blanks.switch(used, time.time())

        await self._engine.change(change)

    async def forget(self, room: str, start: float, end: float, *, names: bool) -> None:
        """With `names`, the zones and activities go too."""
        engine, end = self._engine, min(end, time.time())
        if end <= start:
            raise InputError("the span to forget must begin in the past, and end after it begins")
        for live in engine.board.rooms.values():
            for episode in live.episodes.values():
                if room in (EVERYWHERE, live.id):
                    episode.start = max(episode.start, end)
        await engine.save()
        for forgetter in self.forgetters:
            await forgetter(room, start, end)
        async with engine.learner.held():  # Or it could store a model of what is being forgotten.
            self._clear_memory(await engine.saver.run(lambda home: _erase(home, room, start, end, names)))
            engine.board.questions = [one for one in engine.board.questions if room not in (EVERYWHERE, one.room)]
            await engine.change(lambda home: cache.clear(home.folder))
            await engine.saver.run(lambda home: Erasure.scrub(home.database))

    def _clear_memory(self, blanks: Mapping[str, Spans]) -> None:
        history = self._engine.intake.history  # Every room's follower holds this very object.
        left = censor(history, blanks)
        history.states, history.signals = left.states, left.signals


def _erase(home: Home, room: str, start: float, end: float, names: bool) -> dict[str, Spans]:
    with home.database.transaction():
        erasure = Erasure(home.database, room, start, end)
        reach = erasure.reach(home.outline().all_sensors)
        erasure.erase_history(reach)
        erasure.erase_records()
        if names:
            erasure.erase_names()
        home.blanks.forget(room, start, end, reach)
        home.new_edition()
        return reach
