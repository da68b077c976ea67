"""The wall clock, which can be set while the engine runs."""

import logging
import time
from collections.abc import Callable

_LEAST_JUMP = 5.0

_LOG = logging.getLogger(__name__)


class WallClock:
    def __init__(self, follow: Callable[[float, float], None]) -> None:
        """`follow` is told what the clock would have said and what it says, before anyone gets the new time."""
        self._follow, self._offset = follow, time.time() - time.monotonic()

    def now(self) -> float:
        now, steady = time.time(), time.monotonic()
        expected, self._offset = steady + self._offset, now - steady
        if abs(now - expected) >= _LEAST_JUMP:
            _LOG.warning("The clock has jumped by %+.0f s", now - expected)
            self._follow(expected, now)
        return now
