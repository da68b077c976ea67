"""Runs the worker whenever there is something to learn, one run at a time."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from sensor_bridge.errors import InputError

from ..learning import Lesson
from .worker import WorkerError

WAITING_QUESTIONS = 20  # A sitting's worth, so that nobody waits for learning between answers.

_LOG = logging.getLogger(__name__)


class Learner:
    def __init__(self, study: Callable[[int], Awaitable[Lesson]]) -> None:
        self._study = study
        self._wanted = asyncio.Event()
        self._turn, self._hold = asyncio.Lock(), asyncio.Lock()
        self._run: asyncio.Future[Lesson] | None = None
        self._lesson: Lesson | None = None
        self._question_count = 0

    @property
    def is_busy(self) -> bool:
        return self._wanted.is_set() or self._turn.locked()

    def request(self) -> None:
        """Note that the latest lesson is out of date. Requests made during a run share the next."""
        self._wanted.set()

    async def lesson(self, question_count: int = 0) -> Lesson:
        """A lesson that takes in everything requested so far."""
        async with self._turn:
            if self._lesson is None or self._wanted.is_set() or question_count > self._question_count:
                self._wanted.clear()
                self._lesson, self._question_count = None, max(question_count, WAITING_QUESTIONS)
            while self._lesson is None:
                async with self._hold:
                    self._run = run = asyncio.ensure_future(self._study(self._question_count))
                try:
                    await asyncio.wait([run])
                finally:
                    await self._stop()
                self._lesson = None if run.cancelled() else run.result()
            return self._lesson

    @asynccontextmanager
    async def held(self) -> AsyncIterator[None]:
        """No worker runs meanwhile. One that was under way is stopped, and starts afresh afterwards."""
        async with self._hold:
            await self._stop()
            yield

    async def run(self) -> None:
        while await self._wanted.wait():
            try:
                await self.lesson()
            except (WorkerError, InputError, OSError) as error:
                _LOG.error("Keeping the previous models: %s", error)

    async def _stop(self) -> None:
        if self._run and not self._run.done():
            self._run.cancel()
            await asyncio.wait([self._run])
