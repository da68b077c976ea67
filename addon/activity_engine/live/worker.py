"""Slow work in a process of its own: it gives way to others, can be killed, and takes its memory with it."""

import asyncio
import os
import sys
import threading
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import TypeVar, get_type_hints

from sensor_bridge.packing import pack, unpack

from ..home import Home

Order = TypeVar("Order")
Result = TypeVar("Result")

MOST_WORKERS = 2  # With only one, learning would have to wait for an evaluation.
_NICENESS = 4  # Beside a busy process it still gets three tenths of a core.


class WorkerError(Exception):
    """The worker died. What it said is in the log."""


async def run(job: Callable[[Home, Order], Result], folder: Path, order: Order) -> Result:
    """A job is a module's function. Its annotations say how its order and its result are sent."""
    command = sys.executable, "-P", "-m", __name__, f"{job.__module__}:{job.__name__}", str(folder)
    pipe = asyncio.subprocess.PIPE
    async with _turns(asyncio.get_running_loop()):
        process = await asyncio.create_subprocess_exec(*command, str(os.getpid()), stdin=pipe, stdout=pipe)
        try:
            output, _ = await process.communicate(pack(order))
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()
    if process.returncode:
        raise WorkerError(f"learning failed with status {process.returncode}; see the engine's log")
    result_type: type[Result] = get_type_hints(job)["return"]
    return unpack(output, result_type)


@lru_cache(1)
def _turns(_: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    return asyncio.Semaphore(MOST_WORKERS)


def _end_with(engine: int) -> None:
    """Left behind by an engine that was killed, it would write to the cache beside the next one's worker."""
    while os.getppid() == engine:
        time.sleep(0.2)
    os._exit(1)


def main() -> None:
    os.nice(_NICENESS)
    threading.Thread(target=_end_with, args=[int(sys.argv[3])], daemon=True).start()
    job = resolve_name(sys.argv[1])
    _, order_type, _ = get_type_hints(job).values()
    home, order = Home(Path(sys.argv[2]), as_guest=True), unpack(sys.stdin.buffer.read(), order_type)
    sys.stdout.buffer.write(pack(job(home, order)))


if __name__ == "__main__":
    main()
