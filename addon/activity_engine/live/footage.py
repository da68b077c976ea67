"""Holds each visit's frames until its key moments have been cut from them."""

import asyncio
import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from sensor_bridge.errors import InputError

from ..camera import Reel, Shelf
from ..camera.clips import MOST_CLIPS
from ..features import Spans
from ..moments import Question
from .worker import WorkerError

if TYPE_CHECKING:
    from ..camera.faces import FaceBlur
    from .engine import Engine

_OLDEST, _LARGEST = 2 * 3600.0, 500 * 1024**2
_FEWEST_CLIPS, _MOST_CLIPS, _SECONDS_PER_CLIP = 3, 12, 120  # For one reel.

_LOG = logging.getLogger(__name__)


class Footage:
    def __init__(self, engine: "Engine", shelf: Shelf) -> None:
        self.problem: str | None = None
        self._engine, self._shelf = engine, shelf
        self._filling: dict[str, Reel] = {}
        self._complete: list[Reel] = []
        self._wanted, self._turn = asyncio.Event(), asyncio.Lock()

    @property
    def reels(self) -> list[Reel]:
        return [*self._complete, *self._filling.values()]

    async def add(self, room: str, moment: float, picture: bytes) -> None:
        try:
            if room not in self._filling:
                self._filling[room] = Reel(room, self._shelf.folder, moment)
            await asyncio.to_thread(_add, self._filling[room], moment, picture)
        except OSError as error:
            self.problem = f"a still could not be kept: {error}"
            raise InputError(self.problem) from error

    def drop(self, reels: Iterable[Reel]) -> None:
        for reel in reels:
            reel.drop()
        self._filling = {room: reel for room, reel in self._filling.items() if not reel.is_dropped}
        self._complete = [reel for reel in self._complete if not reel.is_dropped]

    def tend(self, now: float) -> None:
        """Hold the buffer to its caps, and have finished visits cut."""
        self.drop(reel for reel in self.reels if now - reel.start > _OLDEST)
        while sum(reel.size for reel in self.reels) > _LARGEST:
            self.drop(self.reels[:1])
        for room in [room for room, reel in self._filling.items() if reel.is_complete(now)]:
            self._complete.append(self._filling.pop(room))
            self._wanted.set()

    async def cut_now(self) -> None:
        self._complete, self._filling = self.reels, {}
        await self._cut_complete()
        if self.problem:
            raise InputError(self.problem)

    async def run(self) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            await self._cut_complete()

    async def _cut_complete(self) -> None:
        async with self._turn:
            self.problem = None
            while self._complete:
                reel = self._complete[0]
                try:
                    await self._cut(reel)
                except (InputError, WorkerError, OSError) as error:
                    self.problem = f"no clips could be made: {error}"
                    _LOG.error("No clips could be made: %s", error)
                self.drop([reel])

    async def _cut(self, reel: Reel) -> None:
        if not reel.size:
            return
        if (space := MOST_CLIPS - len(self._shelf.clips)) <= 0:
            raise InputError(f"the limit of {MOST_CLIPS} are waiting; approve, answer or discard some")
        count = min(space, _MOST_CLIPS, _FEWEST_CLIPS + int((reel.end - reel.start) / _SECONDS_PER_CLIP))
        kept = np.array([(c.start, c.end) for c in self._shelf.clips.values() if c.room == reel.room]).reshape(-1, 2)
        # What is still going on has run over into the room's next reel.
        seen = Spans.union(other.spans() for other in self.reels if other.room == reel.room)
        questions = await self._engine.questions_within({reel.room: seen}, {reel.room: Spans.merged(*kept.T)}, count)
        if questions:
            blur = await asyncio.to_thread(load_blur)
            for question in questions:
                await self._cut_clip(reel, question, blur)

    async def _cut_clip(self, reel: Reel, question: Question, blur: "FaceBlur") -> None:
        if frames := await asyncio.to_thread(reel.frames, question.start, question.end):
            blurred = dict(zip(frames, await asyncio.to_thread(blur.apply, list(frames.values())), strict=True))
            # The reel may have been forgotten meanwhile.
            await self._engine.saver.run(lambda _: None if reel.is_dropped else self._shelf.add(question, blurred))


def load_blur() -> "FaceBlur":
    from ..camera.faces import FaceBlur

    return FaceBlur()


def _add(reel: Reel, moment: float, picture: bytes) -> None:
    from ..pictures import still

    reel.add(moment, still(picture))
