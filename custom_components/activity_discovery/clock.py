"""The clock can be set, and often is just after a boot. Waiting must take as long all the same."""

from datetime import timedelta
from time import monotonic

from homeassistant.util import dt as dt_util

_LEAST_JUMP = timedelta(seconds=5)


def uptime() -> timedelta:
    """For waits that need not outlast a restart."""
    return timedelta(seconds=monotonic())


class Jumps:
    """For times that are stored, and so must be on the clock."""

    def __init__(self) -> None:
        self._boot = dt_util.utcnow() - uptime()

    def take(self) -> timedelta:
        """How far the clock has been set since the last call."""
        before, self._boot = self._boot, dt_util.utcnow() - uptime()
        return jump if abs(jump := self._boot - before) >= _LEAST_JUMP else timedelta()
