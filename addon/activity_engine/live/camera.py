"""Teaching by camera: when stills are wanted, and what is left of them."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from sensor_bridge.errors import InputError

from ..answers import spans_of
from ..camera import Clip, Plan, PlanChange, Shelf
from ..camera.views import CameraView
from ..episodes import Status
from ..home import Home
from ..privacy import EVERYWHERE, may_sense
from ..recording import moment
from .containment import contained
from .describer import Describer
from .footage import Footage, load_blur
from .messages import Message, Snapshot

if TYPE_CHECKING:
    from .engine import Engine

_PLAN = "camera_plan"
_SHORTEST_GAP = 0.75  # One still a second, with room for jitter.
_MOST_MISSED = 60
_SWEEP_EVERY = 3600
_ANSWERED = 0.5  # The share of a clip that answers must cover.


class Camera:
    def __init__(self, engine: "Engine", home: Home) -> None:
        self.shelf = Shelf(home.folder / "camera")
        self.footage, self.describer = Footage(engine, self.shelf), Describer(engine, self.shelf)
        self._engine, self._board = engine, engine.board
        self._plan = home.records.fact(_PLAN, Plan, Plan())
        self._steady_end = _steady_end(self._plan)
        self._last_still: dict[str, float] = {}
        self._missed: Counter[str] = Counter()
        self._turn = asyncio.Lock()
        self._may_be_answered = asyncio.Event()
        self._board.listeners.add(self._notice)
        engine.discretion.forgetters.append(self.forget)
        self.show()

    async def change(self, change: PlanChange) -> None:
        if change.teaching:
            await asyncio.to_thread(load_blur)  # Better to be told now than after days of teaching.
        async with self._turn:
            plan = self._plan.changed(change, time.time())
            if change.teaching is False:  # Even a full disk must not keep the camera on.
                self._adopt(plan)
            await self._engine.saver.run(lambda home: _save(home, plan))
            self._adopt(plan)

    async def add_still(self, room: str, picture: bytes) -> None:
        now = time.time()
        if room not in self._recording(now):
            raise InputError("no still is wanted: the room is empty, paused or not being taught")
        if abs(now - self._last_still.get(room, 0)) >= _SHORTEST_GAP:
            self._last_still[room] = now
            await self.footage.add(room, now, picture)
            self._missed.pop(room, None)

    async def discard(self, ids: Sequence[str]) -> None:
        def remove(_: Home) -> None:
            clips = list(map(self.shelf.find, ids))
            self.shelf.remove(clips.__contains__)

        await self._engine.saver.run(remove)

    async def forget(self, room: str, start: float, end: float) -> None:
        def overlaps(other_room: str, first: float, last: float) -> bool:
            return room in (EVERYWHERE, other_room) and first <= end and start <= last

        self.footage.drop(reel for reel in self.footage.reels if overlaps(reel.room, reel.start, reel.end))
        await self._engine.saver.run(lambda _: self.shelf.remove(lambda c: overlaps(c.room, c.start, c.end)))

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                for job in (self._tend(), self._sweep(), self.footage.run(), self.describer.run()):
                    tasks.create_task(job)
        finally:
            self.footage.drop(self.footage.reels)

    def show(self) -> CameraView:
        now, plan, language = time.time(), self._plan, self._engine.language
        endpoint, usage = language.endpoint, language.usage
        states = [self.describer.state(clip) for clip in self.shelf.clips.values()]
        view = CameraView(
            cameras=plan.cameras,
            days=plan.days,
            until=moment(plan.until) if now < plan.until else None,
            recording=self._recording(now),
            clips=len(states),
            waiting=states.count("waiting") + states.count("failed"),
            recipient=endpoint.recipient if endpoint else None,
            calls=usage.calls,
            calls_today=usage.calls_today,
            daily_calls=endpoint.daily_calls if endpoint else 0,
            tokens=usage.tokens,
            problem=self._hindrance(now) or (self.describer.problem if states else None),
        )
        self._board.show_camera(view)
        return view

    def _hindrance(self, now: float) -> str | None:
        outline, rooms = self._board.outline, self._taught(now)
        for room in rooms:
            if not any(may_sense(sensor, room) for sensor in outline.sensors):
                return f"{outline.rooms[room]} has no sensor to show that someone is there, so its camera is not used"
            if self._missed[room] > _MOST_MISSED and not self.footage.problem:
                return f"no pictures are arriving from {self._plan.cameras[room]}"
        return self.footage.problem if rooms else None

    def _adopt(self, plan: Plan) -> None:
        self._plan, self._steady_end, self.footage.problem = plan, _steady_end(plan), None
        self._missed.clear()
        self._enforce(time.time())

    def _taught(self, now: float) -> list[str]:
        outline = self._board.outline
        rooms = self._plan.cameras if now < self._plan.until else ()
        return [room for room in rooms if room in outline.rooms and not outline.privacy.is_paused(room)]

    def _recording(self, now: float) -> list[str]:
        nobody = Status.EMPTY, Status.OFFLINE
        live = self._board.rooms
        return [room for room in self._taught(now) if room in live and live[room].now.status not in nobody]

    def _enforce(self, now: float) -> None:
        if (plan := self._plan.within(self._steady_end - time.monotonic(), now)) != self._plan:
            self._plan = plan
            if not self._turn.locked():  # Else a newer one is being saved.
                self._engine.saver.start(lambda home: _save(home, plan))
        taught = self._taught(now)
        self.footage.drop(reel for reel in self.footage.reels if reel.room not in taught)
        self.show()

    async def _tend(self) -> None:
        """Never waits for the disk, so that nothing can put off the end of teaching."""
        while True:
            await asyncio.sleep(1)
            now = time.time()
            self._missed.update(self._recording(now))
            self.footage.tend(now)
            self.describer.tend()
            self._enforce(now)

    async def _sweep(self) -> None:
        while True:
            self._may_be_answered.clear()
            if self.shelf.clips:
                with contained("Deleting spent clips"):
                    await self._engine.saver.run(self._remove_spent)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._may_be_answered.wait(), _SWEEP_EVERY)

    def _notice(self, message: Message) -> None:
        if isinstance(message, Snapshot):  # Every answer brings one.
            self._may_be_answered.set()

    def _remove_spent(self, home: Home) -> None:
        answered = {room: spans_of(labels) for room, labels in home.labels().items()}

        def is_spent(clip: Clip) -> bool:
            if clip.expires < time.time() or clip.room not in answered:
                return True
            return bool(answered[clip.room].share(np.array([clip.start]), np.array([clip.end]))[0] >= _ANSWERED)

        self.shelf.remove(is_spent)


def _steady_end(plan: Plan) -> float:
    """On the monotonic clock."""
    return time.monotonic() + min(plan.until - time.time(), plan.days * 86_400)


def _save(home: Home, plan: Plan) -> None:
    with home.database.transaction():
        home.records.set_fact(_PLAN, plan)
