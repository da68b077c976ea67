"""Runs the alerts on the wall clock, whatever learning is doing, and keeps their memory safe."""

import asyncio
import time
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from ..care import ACTIVITY, DAYS_KEPT, Feed, Reading, Watch, report
from ..care.forgetting import forget, forget_uses, storable
from ..care.jumps import follow_jump
from ..features import TICK, History
from ..home import Home
from ..routines import cached_models, has_more_days, load_memory, merge_days, read_routines, save_memory, setup_of
from . import worker
from .care_states import CareStates
from .containment import contained

if TYPE_CHECKING:
    from .engine import Engine

_SETTLING = 30.0  # How long sensors are given to report after a start, before their absence counts.
_CLOCK_JUMP = 60.0
_SAVE_EVERY = 60.0
_OCCURRENCES_KEPT = 50


class Care:
    def __init__(self, engine: "Engine", home: Home) -> None:
        self._engine, self._board, self.folder, now = engine, engine.board, home.folder, time.time()
        memory = load_memory(home)
        if not memory.now:
            memory.now = memory.life.watched_from = now
        elif memory.now > now:
            follow_jump(memory, now - memory.now)
        self.states = CareStates(now)
        # With the models, so that an alert about an activity is not dropped for a moment and raised anew.
        self.watch = Watch(setup_of(self._board.outline, cached_models(home, self._board.outline)), memory)
        self._feed: Feed | None = None
        self._settled_by, self._saved, self._recalled = time.monotonic() + _SETTLING, (0.0, b""), ""
        engine.discretion.forgetters.append(self._forget)

    def arrange(self, now: float) -> None:
        """Take on the board's outline and models."""
        setup = setup_of(self._board.outline, self._board.models)
        self.states.arrange(self._board.outline, setup, now)
        if setup != (before := self.watch.setup):
            for room in before.paused - setup.paused:
                forget_uses(self.watch.memory, before, room)
            self.watch = Watch(setup, self.watch.memory)
        self.advance(now)

    def follow_jump(self, before: float, now: float) -> None:
        follow_jump(self.watch.memory, now - before)
        self.states.follow_jump(before, now)
        self.watch, self._feed = Watch(self.watch.setup, self.watch.memory), None
        self._settled_by = time.monotonic() + _SETTLING

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                for job in (self._follow(), self._keep(), self._recall()):
                    tasks.create_task(job)
        finally:
            self._feed = None  # A tick that failed may have lost readings, so the next run takes all states anew.
            await self.save()

    def advance(self, now: float) -> None:
        watch = self.watch
        history = History([], self.states.digest(now), self._engine.intake.history.signals, now, now)
        if self._feed and abs(now - watch.memory.now) < _CLOCK_JUMP:
            watch.advance([*self._feed.take(watch.setup, history, now), *self._activities(now)], now)
        else:
            feed = Feed(now)
            readings = feed.take(watch.setup, history, now)
            heard = {id for _, id, value in readings if value is not None}
            awaited = {id for id, vital in watch.memory.vitals.items() if vital.first and not vital.lost}
            if awaited <= heard or time.monotonic() > self._settled_by:
                self._feed = feed
                watch.resume(now)
                watch.advance(readings, now)
        self._board.show_care(report.view(watch))

    async def commit(self) -> None:
        """Show and store what a person has just changed in the watch's memory."""
        self.watch.reconsider()
        self.advance(self._engine.clock.now())
        await self.save()

    async def save(self) -> None:
        memory = self.watch.memory
        recent = memory.occurrences[-_OCCURRENCES_KEPT:]
        memory.occurrences = [one for one in memory.occurrences[:-_OCCURRENCES_KEPT] if not one.end] + recent
        self._saved = time.monotonic(), self._essence()
        encoded = msgspec.json.encode(storable(memory, self.watch.setup))
        await asyncio.shield(self._engine.saver.run(lambda home: save_memory(home, encoded)))

    async def _follow(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            self.advance(self._engine.clock.now())

    async def _keep(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            when, essence = self._saved
            if essence != self._essence() or (self.watch.rules and time.monotonic() > when + _SAVE_EVERY):
                with contained("Saving the alerts"):
                    await self.save()

    def _essence(self) -> bytes:
        """What must not wait a minute to be stored: which alerts are on, and which timers run."""
        memory = self.watch.memory
        alerts = [one.since for one in memory.standings.values()]
        return msgspec.json.encode([alerts, [use.start for use in memory.uses.values()], memory.modes.away_since])

    async def _recall(self) -> None:
        """Learn habits from history that was imported, so that they need not be lived through first."""
        while True:
            await asyncio.sleep(1)
            edition, days = self._board.outline.edition, self.watch.memory.life.days
            if edition == self._recalled or len(days) > DAYS_KEPT:
                continue
            self._recalled, first = edition, self.watch.setup.clock.at(days[0].date, 0)
            with contained("Learning habits from the history"):
                if await self._engine.saver.run(partial(has_more_days, before=first)):
                    if self._board.outline.tree.nodes:
                        await self._engine.learner.lesson()
                    routines = await worker.run(read_routines, self.folder, None)
                    if edition == self._recalled == self._board.outline.edition:
                        memory = self.watch.memory
                        memory.life.days = merge_days(routines.days, memory.life.days)
                        self.watch = Watch(self.watch.setup, memory)

    def _activities(self, now: float) -> list[Reading]:
        before = self.watch.memory.life.doing.keys()
        under_way = {ACTIVITY + id for room in self._board.rooms.values() for id in room.episodes}
        return [(now, id, "on" if id in under_way else "off") for id in sorted(under_way ^ before)]

    async def _forget(self, room: str, start: float, end: float) -> None:
        self._recalled = ""  # Days that are being recalled may hold the span.
        activities = [ACTIVITY + id for id, node in self._board.outline.tree.nodes.items() if node.room == room]
        forget(self.watch.memory, self.watch.setup, room, start, end, activities)
        self.watch = Watch(self.watch.setup, self.watch.memory)
        await self.commit()
