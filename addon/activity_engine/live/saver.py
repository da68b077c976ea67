"""Works on the home's files off the event loop, one job at a time."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from .. import cache
from ..episodes import Episode
from ..features import History
from ..home import Home

T = TypeVar("T")

_MOST_BATCHES = 120
_BACKGROUNDS = "backgrounds"
_BACKGROUNDS_LAST = 900.0  # After a longer absence the room may have changed.


class Saver:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._thread = ThreadPoolExecutor(1, "database")
        self._batches: deque[tuple[History, list[Episode]]] = deque(maxlen=_MOST_BATCHES)

    def backgrounds(self) -> dict[str, np.ndarray]:
        saved, levels = cache.load(self._home.folder, _BACKGROUNDS, tuple[float, dict[str, np.ndarray]]) or (0, {})
        return levels if time.time() - saved < _BACKGROUNDS_LAST else {}

    async def run(self, action: Callable[[Home], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, action, self._home)

    async def save(self, history: History, episodes: list[Episode], backgrounds: dict[str, np.ndarray]) -> None:
        """A batch that cannot be written, as on a full disk, is tried again with the next."""

        def write(home: Home) -> None:
            self._batches.append((history, episodes))
            while self._batches:
                home.record(*self._batches[0])
                self._batches.popleft()
            if backgrounds:
                cache.save(home.folder, _BACKGROUNDS, (history.end, backgrounds))

        # Stopping the engine must not call off a write that is waiting its turn.
        await asyncio.shield(self.run(write))

    def close(self) -> None:
        self._thread.shutdown()
