"""Learning in a process of its own: it yields to everything else, can be killed, and takes its memory with it."""

import asyncio
import os
import sys
from pathlib import Path

import msgspec

from sensor_bridge.packing import pack, unpack

from ..home import Home
from ..learning import CachedModel, Study
from ..moments import Question


class Lesson(msgspec.Struct):
    models: dict[str, CachedModel]
    questions: list[Question]


class WorkerError(Exception):
    """The worker died. What it said is in the log."""


async def study(folder: Path, question_count: int) -> Lesson:
    command = sys.executable, "-P", "-m", __name__, str(folder), str(question_count)
    process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    try:
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        raise WorkerError(f"learning failed with status {process.returncode}; see the engine's log")
    return unpack(output, Lesson)


def main() -> None:
    os.nice(15)
    work = Study(Home(Path(sys.argv[1])))
    sys.stdout.buffer.write(pack(Lesson(work.learn(resurvey=True), work.questions(int(sys.argv[2])))))


if __name__ == "__main__":
    main()
