"""Works on the home's files off the event loop, one job at a time."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from math import inf
from typing import TypeVar

import numpy as np

from sensor_bridge.errors import InputError

from .. import cache
from ..episodes import Episode
from ..features import History, Spans
from ..home import Home
from ..privacy import censor
from .containment import contained

T = TypeVar("T")

_MOST_BATCHES = 120
_BACKGROUNDS = "backgrounds"
_BACKGROUNDS_LAST = 900.0  # After a longer absence the room may have changed.
_GRACE = 0.5  # What a job is given once the engine is stopping.
_STEPS_BETWEEN_LOOKS = 5000


class Saver:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._thread = ThreadPoolExecutor(1, "database")
        self._batches: deque[tuple[History, list[Episode]]] = deque(maxlen=_MOST_BATCHES)
        self._stopping_since = self._job_since = inf
        home.database.sql.set_progress_handler(self._is_overdue, _STEPS_BETWEEN_LOOKS)
        with home.database.transaction():
            self._ahead = home.archive.watched_after(time.time())
            """What is stored of times that the clock has yet to reach, having been set back."""

    def backgrounds(self) -> dict[str, np.ndarray]:
        saved, levels = cache.load(self._home.folder, _BACKGROUNDS, tuple[float, dict[str, np.ndarray]]) or (0, {})
        return levels if abs(time.time() - saved) < _BACKGROUNDS_LAST else {}

    def start(self, action: Callable[[Home], T]) -> Future[T]:
        def explained() -> T:
            self._job_since = time.monotonic()
            with self._home.database.explained():
                return action(self._home)

        return self._thread.submit(explained)

    async def run(self, action: Callable[[Home], T]) -> T:
        return await asyncio.wrap_future(self.start(action))

    async def save(self, history: History, episodes: list[Episode], backgrounds: dict[str, np.ndarray]) -> None:
        def write(home: Home) -> None:
            self._write(history, episodes)
            if backgrounds:
                cache.save(home.folder, _BACKGROUNDS, (history.end, backgrounds))

        # Stopping the engine must not call off a write that is waiting its turn.
        await asyncio.shield(asyncio.wrap_future(self.start(write)))

    def follow_jump(self, history: History, episodes: list[Episode], now: float) -> None:
        """Given the last batch from before the clock was set."""

        def write(home: Home) -> None:
            with contained("Saving"):
                self._write(history, episodes)
            self._ahead = home.archive.watched_after(now)

        self.start(write)

    def hurry(self) -> None:
        """From now on a long job, such as an import, is undone and refused. History is still saved."""
        self._stopping_since = time.monotonic()

    def close(self) -> None:
        self._thread.shutdown()

    def _is_overdue(self) -> bool:
        return time.monotonic() > max(self._stopping_since, self._job_since) + _GRACE

    def _write(self, history: History, episodes: list[Episode]) -> None:
        """A batch that the disk refuses is tried again with the next. One that is itself at fault is dropped."""
        self._job_since = inf
        self._batches.append((_outside(history, self._ahead), episodes))
        while self._batches:
            batch = self._batches.popleft()
            try:
                self._home.record(*batch)
            except InputError:
                self._batches.appendleft(batch)
                raise
        self._home.database.share()


def _outside(history: History, stored: Mapping[str, Spans]) -> History:
    """A second set of states for the same time would spoil the first, which may be the true one."""
    history = censor(history, {id: Spans(spans.start, spans.end + 0.001) for id, spans in stored.items()})
    history.states |= {id: log[stored[id].since(log.t) > 0] for id, log in history.states.items() if id in stored}
    return history
