"""Kills a busy engine at random moments, and looks for every answer that it had acknowledged.

python -m tests.benchmarks.kills [KILLS]
"""

import asyncio
import io
import random
import re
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
import numpy as np
from msgspec.structs import replace

from activity_engine.features import History
from activity_engine.home import DATABASE, Home
from activity_engine.recording import StateLog, format_time
from scripts.rig.processes import until
from sensor_bridge.packing import pack
from tests.engine.made_up import HOB, KITCHEN, START, routine, state_history, state_rows

COMMAND = Path(sys.executable).with_name("activity-discovery")


def make_home(folder):
    folder.mkdir()
    with closing(Home(folder)) as home:
        home.configure({"entities": msgspec.to_builtins(list(KITCHEN))})
        home.import_history(state_history(state_rows(routine(3))))
    return folder


@asynccontextmanager
async def engine_process(folder, prepare=None):
    """A process that may be treated badly, and a session with it."""
    # A full disk would refuse a file for the log, so it comes through a pipe.
    command = COMMAND, "serve", "--data", folder, "--port", "0"
    process = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.PIPE, preexec_fn=prepare)
    process.log = ""

    async def keep_log():
        async for line in process.stderr:
            process.log += line.decode()

    async def url():
        assert not keeping.done(), process.log
        return re.search(r" at (http://\S+)\. ", process.log)

    keeping = asyncio.create_task(keep_log())
    try:
        base = (await until(url, "the engine to start"))[1]
        headers = {"Authorization": f"Bearer {(folder / 'token').read_text()}"}
        async with aiohttp.ClientSession(base, headers=headers) as session:
            yield process, session
    finally:
        if process.returncode is None:
            process.kill()
        await asyncio.gather(process.wait(), keeping)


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


async def seconds_to_stop(process):
    begun = time.monotonic()
    process.terminate()
    assert await process.wait() == 0
    return time.monotonic() - begun


def large_import(entities=100, rows=100_000):
    t, sensors = START + 25.0 * np.arange(rows), [replace(HOB, id=f"sensor.plug_{n}") for n in range(entities)]
    log = StateLog(t, t % 1000, np.full(rows, ""))
    return pack(History(sensors, {sensor.id: log for sensor in sensors}, {}, t[0], t[-1]))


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
                stops.append(await seconds_to_stop(process))
        print(f"Stopping while it learns: {max(stops):.1f} s at most, of {len(stops)} tries")
        upload, stops = large_import(), []
        for wait in (0.5, 2, 4, 8):
            async with engine_process(folder) as (process, session):
                importing = asyncio.ensure_future(session.post("/api/history", data=io.BytesIO(upload)))
                await asyncio.sleep(wait)
                assert not importing.done()
                stops.append(await seconds_to_stop(process))
                await asyncio.gather(importing, return_exceptions=True)
        print(f"Stopping while it imports {len(upload) // 2**20} MB: {max(stops):.1f} s at most, of {len(stops)} tries")
        assert acknowledged <= stored_answers(folder)


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 50))
