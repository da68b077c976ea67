"""Runs the worker whenever there is something to learn, one run at a time."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from sensor_bridge.errors import InputError

from ..learning import Lesson
from .worker import WorkerError

WAITING_QUESTIONS = 20  # A sitting's worth, so that nobody waits for learning between answers.

_LOG = logging.getLogger(__name__)


class Learner:
    def __init__(self, study: Callable[[int], Awaitable[Lesson]]) -> None:
        self._study = study
        self._wanted = asyncio.Event()
        self._turn = asyncio.Lock()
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
                self._lesson = await self._study(self._question_count)
            return self._lesson

    async def finish(self) -> None:
        """Wait for the run that is under way, if any."""
        async with self._turn:
            pass

    async def run(self) -> None:
        while await self._wanted.wait():
            try:
                await self.lesson()
            except (WorkerError, InputError, OSError) as error:
                _LOG.error("Keeping the previous models: %s", error)
