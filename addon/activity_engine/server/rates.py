"""How often a client may send. docs/faults.md lists the limits."""

import asyncio
import logging
import time

_LOG = logging.getLogger(__name__)


class Rate:
    """So many a second, after a burst. What is not used is saved up, as far as that burst."""

    def __init__(self, what: str, per_second: int, burst: int) -> None:
        self.limit = f"the limit is {per_second:,} {what} a second"
        self._each, self._credit = 1 / per_second, burst / per_second
        self._paid_until = -float("inf")
        self._has_warned = False

    @property
    def delay(self) -> float:
        """The seconds until all that has been counted is within the limit."""
        return max(self._paid_until - self._credit - time.monotonic(), 0)

    def count(self, number: int = 1) -> None:
        self._paid_until = max(self._paid_until, time.monotonic()) + number * self._each

    async def pace(self, number: int = 1) -> None:
        """Count, and wait if that is too fast. Even if not, others get a turn, so a backlog holds nobody up."""
        self.count(number)
        if (delay := self.delay) and not self._has_warned:
            self._has_warned = True
            _LOG.warning("Slowing a client down: %s", self.limit)
        await asyncio.sleep(delay)
