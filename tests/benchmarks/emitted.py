"""Writes down what the engine tells Home Assistant in two days of the made-up home, for recorder_rows.py.

python -m tests.benchmarks.emitted FILE
"""

import asyncio
import sys
import time
from pathlib import Path

import msgspec

from activity_engine.care import report
from tests.benchmarks.load import STEP, ordinary


async def emit(file):
    def note(path, body):
        file.write(msgspec.json.encode([time.time(), path, body]) + b"\n")

    async def poll(engine):
        while True:
            note("care/summary", report.summary(engine.care.watch))
            note("care/habits", report.habits(engine.care.watch))
            await asyncio.sleep(STEP / 2)

    def watch(engine):
        answer = engine.answer
        # Zones are optional, and have entities of their own.
        engine.answer = lambda answers: answer([msgspec.structs.replace(a, zone=f"by {a.activity}") for a in answers])
        note("settings", engine.board.outline.settings)
        note("stream", engine.board.snapshot())
        engine.board.listeners.add(lambda message: note("stream", message))
        polls.append(asyncio.create_task(poll(engine)))

    polls = []
    await ordinary(days=2, watch=watch)
    polls[0].cancel()


if __name__ == "__main__":
    with Path(sys.argv[1]).open("wb") as file:
        asyncio.run(emit(file))
