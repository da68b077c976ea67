"""How often a client may send. docs/faults.md lists the limits."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import lru_cache

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

_REMEMBERED_CLIENTS = 1024
_LONGEST_WAIT = 1.0

_LOG = logging.getLogger(__name__)


class Rate:
    """So many a second, after a burst. What is not used is saved up, as far as that burst."""

    def __init__(self, what: str, per_second: int, burst: int) -> None:
        self._limit = f"the limit is {per_second:,} {what} a second"
        self._each, self._credit = 1 / per_second, burst / per_second
        self._paid_until = -float("inf")
        self._has_warned = False

    @property
    def _delay(self) -> float:
        """The seconds until all that has been counted is within the limit."""
        return max(self._paid_until - self._credit - time.monotonic(), 0)

    def count(self, number: int = 1) -> None:
        self._paid_until = max(self._paid_until, time.monotonic()) + number * self._each

    def refuse_beyond(self, seconds: float) -> None:
        if self._delay > seconds:
            raise web.HTTPTooManyRequests(text=f"too many at once; {self._limit}")

    async def pace(self, number: int = 1) -> None:
        """Count, and wait if that is too fast. Even if not, others get a turn, so a backlog holds nobody up."""
        self.count(number)
        if (delay := self._delay) and not self._has_warned:
            self._has_warned = True
            _LOG.warning("Slowing a client down: %s", self._limit)
        await asyncio.sleep(delay)


def by_address(what: str, per_second: int, burst: int) -> Callable[[str | None], Rate]:
    return lru_cache(_REMEMBERED_CLIENTS)(lambda _: Rate(what, per_second, burst))


def limit_requests() -> Middleware:
    """A client that waits for each reply is only ever slowed, never refused."""
    rates = by_address("requests", 100, 1000)

    @web.middleware
    async def limit(request: web.Request, handler: Handler) -> web.StreamResponse:
        rate = rates(request.remote)
        rate.refuse_beyond(_LONGEST_WAIT)
        await rate.pace()
        return await handler(request)

    return limit
