"""Kills a busy engine at random moments, and looks for every answer that it had acknowledged.

python -m tests.benchmarks.kills [KILLS]
"""

import asyncio
import os
import random
import signal
import sqlite3
import sys
import tempfile
import time
from contextlib import asynccontextmanager, closing, suppress
from itertools import count
from pathlib import Path

import aiohttp
import msgspec

from activity_engine.home import DATABASE, Home
from activity_engine.recording import format_time
from scripts.rig.processes import until
from sensor_bridge.packing import pack
from tests.engine.made_up import HOB, KITCHEN, routine, state_history, state_rows

COMMAND = Path(sys.executable).with_name("activity-discovery")


def make_home(folder):
    folder.mkdir()
    with closing(Home(folder)) as home:
        home.configure({"entities": msgspec.to_builtins(list(KITCHEN))})
        home.import_history(state_history(state_rows(routine(3))))
    return folder


@asynccontextmanager
async def engine_process(folder):
    """A process that may be treated badly, and a session with it."""
    address = folder / "address"
    stale = address.stat().st_mtime_ns if address.exists() else None
    # A full disk refuses the log too, and Python exits with 120 if lines are left in its buffer.
    command, unbuffered = (COMMAND, "serve", "--data", folder, "--port", "0"), os.environ | {"PYTHONUNBUFFERED": "1"}
    with folder.with_suffix(".log").open("a") as log:
        process = await asyncio.create_subprocess_exec(*command, stderr=log, env=unbuffered)

    async def url():
        assert process.returncode is None, folder.with_suffix(".log").read_text()
        with suppress(FileNotFoundError):
            return address.stat().st_mtime_ns != stale and address.read_text()

    try:
        base = await until(url, "the engine to start")
        headers = {"Authorization": f"Bearer {(folder / 'token').read_text()}"}
        async with aiohttp.ClientSession(base, headers=headers) as session:
            yield process, session
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


def answer(number):
    """Each number has a span of its own."""
    doing = routine(3)[number % 12]
    start = doing.start + number / 100
    row = {"start": format_time(start), "end": format_time(doing.end), "room": "kitchen", "activity": doing.activity}
    return round(start, 3), [row]


def stored_answers(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return {start for (start,) in sql.execute("SELECT start FROM answers")}


async def keep_busy(session, numbers, acknowledged):
    """States, imports and answers, each of which also sets off learning."""
    with suppress(aiohttp.ClientConnectionError, ConnectionError):
        async with session.ws_connect("/api/stream") as socket:
            for number in numbers:
                await socket.send_json({"type": "states", "states": {HOB.id: str(number)}})
                start, rows = answer(number)
                (await session.post("/api/answers", json=rows)).raise_for_status()
                acknowledged.add(start)
                history = state_history(state_rows(routine(1, 3 + number % 20)))
                (await session.post("/api/history", data=pack(history))).raise_for_status()
                await asyncio.sleep(0.02)


async def kill_often(folder, kills, longest_wait, seed=0):
    """The answers that were acknowledged. The engine itself recovers from each kill."""
    generator, numbers, acknowledged = random.Random(seed), count(), set()
    for _ in range(kills):
        async with engine_process(folder) as (process, session):
            await keep_busy(session, [next(numbers)], acknowledged)
            busy = asyncio.create_task(keep_busy(session, numbers, acknowledged))
            await asyncio.sleep(generator.uniform(0, longest_wait))
            process.send_signal(signal.SIGKILL)
            await asyncio.gather(busy, process.wait())
    return acknowledged


async def main(kills):
    with tempfile.TemporaryDirectory() as scratch:
        folder = make_home(Path(scratch) / "home")
        acknowledged = await kill_often(folder, kills, longest_wait=4)
        async with engine_process(folder) as (_, session):
            (await session.get("/api/knowledge")).raise_for_status()
        print(f"{kills} kills: {len(acknowledged - stored_answers(folder))} of {len(acknowledged)} answers lost")
        stops = []
        for number in range(5):
            async with engine_process(folder) as (process, session):
                await session.post("/api/answers", json=answer(50_000 + number)[1])
                await asyncio.sleep(0.5 + number / 2)
                begun = time.monotonic()
                process.terminate()
                assert await process.wait() == 0
                stops.append(time.monotonic() - begun)
        print(f"Stopping while it learns: {max(stops):.1f} s at most, of {len(stops)} tries")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 50))
