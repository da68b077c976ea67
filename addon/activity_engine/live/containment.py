"""Keeps a fault in one part of the running engine from stopping the others."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from sensor_bridge.backoff import Backoff
from sensor_bridge.errors import InputError

Job = Callable[[], Awaitable[None]]

_LONGEST_REST, _LONGEST_VITAL_REST = 60.0, 8.0
_QUIET = 600.0  # A fault that comes with every tick must not fill the disk.

_LOG = logging.getLogger(__name__)
_quiet_until: dict[tuple[str, type], float] = {}


@contextmanager
def contained(what: str, recover: Callable[[], object] = lambda: None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        _report(what, error)
        recover()


async def every(seconds: float, what: str, job: Job) -> None:
    """At round times. History is stored by the minute, and one that is saved half way through is written twice."""
    while True:
        await asyncio.sleep(1.5 * seconds - (time.time() + seconds / 2) % seconds)
        with contained(what):
            await job()


async def keep_running(what: str, job: Job, *, vital: bool = False) -> None:
    """Start the job again whenever it fails. If a vital one keeps failing, so does this, rather than seem well."""
    backoff = Backoff(_LONGEST_VITAL_REST if vital else _LONGEST_REST)
    # As a task of its own, a job that fails while it is being cancelled cannot swallow the cancellation.
    while error := (await asyncio.gather(job(), return_exceptions=True))[0]:
        rest = backoff.after_failure()
        if vital and rest >= _LONGEST_VITAL_REST:
            raise error
        _report(what, error)
        await asyncio.sleep(rest)


def _report(what: str, error: BaseException) -> None:
    if (now := time.monotonic()) >= _quiet_until.get(kind := (what, type(error)), now):
        _quiet_until[kind] = now + _QUIET
        _LOG.error("%s failed: %s", what, error, exc_info=None if isinstance(error, InputError | OSError) else error)
