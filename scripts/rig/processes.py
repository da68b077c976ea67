"""Child processes that log to a file and never outlive their owner's `async with`."""

import asyncio
import socket
import subprocess
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

LOOPBACK = "127.0.0.1"
PATIENCE = 240
STOP_SECONDS = 60

_RESERVATIONS: list[socket.socket] = []


class RigError(Exception):
    """A part of the rig did not do its job."""


def free_port() -> int:
    """A port where nothing listens, and which the system gives to no other program while this one runs."""
    # A socket that is bound but never listens keeps the port, yet lets a server that asks for it by number have it.
    _RESERVATIONS.append(reservation := socket.socket())
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("", 0))
    return int(reservation.getsockname()[1])


def run(*command: object) -> str:
    """Run a command to its end, and give what it printed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        raise RigError(f"{command[0]} failed: {done.stderr}")
    return done.stdout


@asynccontextmanager
async def running(*command: object, log: Path, port: int | None = None) -> AsyncIterator[None]:
    """Keep a command running. Given its port, wait until it listens there."""
    process = _start(command, log)

    async def listens() -> bool:
        if process.poll() is not None:
            raise RigError(f"{command[0]} stopped:\n{await asyncio.to_thread(log.read_text)}")
        with suppress(OSError), socket.create_connection((LOOPBACK, port)):
            return True
        return False

    try:
        if port:
            await until(listens, f"{command[0]} to listen")
        yield
    finally:
        await asyncio.to_thread(_stop, process)


async def until(find: Callable[[], Awaitable[T | None]], what: str) -> T:
    """Ask again and again, until the result is true."""
    try:
        async with asyncio.timeout(PATIENCE):
            while not (found := await find()):  # noqa: ASYNC110 - other processes send no signal to wait for.
                await asyncio.sleep(0.1)
    except TimeoutError:
        raise RigError(f"Waited {PATIENCE} s in vain for {what}") from None
    return found


def _start(command: tuple[object, ...], log: Path) -> subprocess.Popen[bytes]:
    with log.open("a") as output:
        return subprocess.Popen(list(map(str, command)), stdin=subprocess.DEVNULL, stdout=output, stderr=output)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
