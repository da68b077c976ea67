"""Input past each limit, sent to a real engine: how soon it is refused, and the memory that this takes.

python -m tests.benchmarks.refusals
"""

import asyncio
import gzip
import re
import resource
import tempfile
import time
from pathlib import Path

import numpy as np

from activity_engine.features import History, Signals
from activity_engine.recording import StateLog
from sensor_bridge.packing import pack
from tests.benchmarks.kills import engine_process, make_home

MB = 1024**2
SPARE_MEMORY = 1024 * MB


async def without_a_length(megabytes):
    for _ in range(megabytes):
        yield b" " * MB


def upload(states=None, signals=None):
    return {"data": pack(History([], states or {}, signals or {}, 0, 1))}


def bad_requests():
    """By name: the method, the path, what to send, and words that the refusal must have."""
    endless, claimed = np.empty((10**12, 0)), ("<f8", [10**12], bytes(8))
    bomb = {"data": gzip.compress(bytes(MB)) * 4096, "headers": {"Content-Encoding": "gzip"}}
    longest_list = b"\xdd\xff\xff\xff\xff"
    return {
        "4 GB, compressed": ("POST", "history", bomb, "compressed"),
        "an array that claims 8 TB": ("POST", "history", upload({"a": StateLog(*[claimed] * 3)}), "reshape"),
        "states with no values": ("POST", "history", upload({"a": StateLog(*[endless] * 3)}), "times in order"),
        "signals with no values": ("POST", "history", upload(None, {"a": Signals(endless, [], endless)}), "times"),
        "a list that claims 4 billion": ("POST", "history", {"data": b"\x81\xa7sensors" + longest_list}, "truncated"),
        "a history nested without end": ("POST", "history", {"data": b"\x81\xa1x" + b"\x91" * MB}, "recursion"),
        "JSON nested without end": ("PATCH", "settings", {"data": b'{"tier":' + b"[" * MB}, "recursion"),
        "a million rooms": ("PATCH", "settings", {"data": b'{"rooms":[' + b"{}," * MB + b"{}]}"}, "length <= 200"),
        "17 MB, of unstated length": ("POST", "answers", {"data": without_a_length(17)}, "limit is 16 MB"),
    }


def memory(process, field):
    return 1024 * int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


async def refuse_each(folder, requests):
    """Yields each one's name, the seconds that it took, and the most memory that the engine has used so far."""
    async with engine_process(folder) as (process, session):
        resource.prlimit(process.pid, resource.RLIMIT_DATA, (memory(process, "VmData") + SPARE_MEMORY,) * 2)
        for name, (method, path, content, words) in requests.items():
            began, reply = time.perf_counter(), await session.request(method, f"/api/{path}", **content)
            assert (reply.status // 100, words in await reply.text()) == (4, True), (name, await reply.text())
            yield name, time.perf_counter() - began, memory(process, "VmHWM")
        assert (await session.get("/api/info")).ok


async def main(folder):
    largest = {"513 MB, of unstated length": ("POST", "history", {"data": without_a_length(513)}, "limit is 512 MB")}
    async for name, seconds, peak in refuse_each(make_home(folder), bad_requests() | largest):
        print(f"{name}: {1000 * seconds:.0f} ms, peak so far {peak // MB} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch) / "home"))
