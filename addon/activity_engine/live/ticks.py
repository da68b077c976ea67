"""When a tick can be judged: once it has ended, and the bridges have delivered its frames."""

import asyncio
import time
from contextlib import suppress

from ..features import TICK

LONGEST_WAIT = 0.3
_GIVEN_UP_AFTER = 2.0  # A bridge that has stalled must not slow every tick.


class Ticks:
    def __init__(self) -> None:
        self._delivered: dict[str, float] = {}
        self._news = asyncio.Event()

    def hear(self, bridge: str, until: float) -> None:
        """A bridge has delivered its frames up to this time."""
        self._delivered[bridge] = until
        self._news.set()

    async def next(self) -> float:
        """The end of the tick that is under way."""
        now = time.time()
        tick = (now // TICK + 1) * TICK
        await asyncio.sleep(tick - now)
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT):
                await self.complete(tick)
        return tick

    async def complete(self, tick: float) -> None:
        """Returns once no bridge that was streaming just now owes frames for this tick."""
        self._delivered = {id: until for id, until in self._delivered.items() if abs(tick - until) <= _GIVEN_UP_AFTER}
        while min(self._delivered.values(), default=tick) < tick:
            self._news.clear()
            await self._news.wait()
