"""What listening costs a bridge and an engine, with real clips played into a PulseAudio server of its own.

    python -m tests.benchmarks.sound_cost SHARED

Needs `pulseaudio` and `pulseaudio-utils`. The server stands in for the sound card, and is not counted.
"""

import asyncio
import os
import sys
import tempfile
import time
from pathlib import Path

import aiohttp
import numpy as np
import soundfile

from scripts.rig.engine import Engine
from scripts.rig.processes import running, until
from sensor_bridge.models import FOLDER_VARIABLE
from tests.acoustics import RATE, clips, frying

SECONDS = 60
BUDGET_PERCENT, BUDGET_MEGABYTES = 0.5, 100
MICROPHONE = {"id": "mic", "driver": "microphone", "address": "pulse", "room": "kitchen"}
PARTS = {"engine": b"serve", "bridge": b"sensor_bridge", "recorder": b"parec"}


def descendants(pid):
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield Path("/proc", child)
            yield from descendants(child)


def usage():
    """Processor seconds and resident megabytes of each part that is running."""
    used = dict.fromkeys(PARTS, np.zeros(2))
    for process in descendants(os.getpid()):
        for part in [part for part, word in PARTS.items() if word in (process / "cmdline").read_bytes().split(b"\0")]:
            seconds = sum(int(path.read_text().split()[0]) for path in process.glob("task/*/schedstat")) / 1e9
            pages = int((process / "statm").read_text().split()[1])
            used[part] = np.array([seconds, pages * os.sysconf("SC_PAGE_SIZE") / 1e6])
    return used


async def watch():
    await asyncio.sleep(15)  # For learning to end.
    start, before = time.monotonic(), usage()
    await asyncio.sleep(SECONDS)
    elapsed = time.monotonic() - start
    return {part: np.array([100 * (now[0] - before[part][0]) / elapsed, now[1]]) for part, now in usage().items()}


async def measure(shared, folder):
    os.environ.update({FOLDER_VARIABLE: str(shared / "models"), "PULSE_SERVER": f"unix:{folder}/socket"})
    os.environ.update(PULSE_RUNTIME_PATH=str(folder), PULSE_STATE_PATH=str(folder))
    sounds = [np.tile(frying(shared), 8), *(soundfile.read(clip.path)[0] for clip in clips(shared)[::10])]
    soundfile.write(folder / "clips.wav", np.concatenate(sounds), RATE)
    modules = ["module-null-sink rate=48000", f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1"]
    server = ("pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", *(f"--load={one}" for one in modules))
    engine, log = Engine(folder / "engine"), folder / "pulse.log"
    async with running(*server, log=log), engine.serving(), aiohttp.ClientSession(engine.url) as session:
        session.headers["Authorization"] = f"Bearer {engine.connection['token']}"

        async def heard():
            return "frying_food" in await (await session.get("/api/tree")).text()

        async def closed():
            return not usage()["recorder"].any()

        idle = await watch()
        await session.patch("/api/settings", json={"devices": [MICROPHONE]}, raise_for_status=True)
        async with running("paplay", folder / "clips.wav", log=log):
            await until(heard, "frying to be heard")
            listening = await watch()
        await session.patch("/api/settings", json={"listening": False}, raise_for_status=True)
        await until(closed, "the switch to end the recorder")
    print("part,idle_percent,idle_megabytes,listening_percent,listening_megabytes")
    for part in PARTS:
        print(part, *(f"{value:.2f}" for value in (*idle[part], *listening[part])), sep=",")
    percent, megabytes = listening["bridge"] + listening["recorder"]
    print(f"The whole bridge and its recorder use {percent:.2f}% of a core and {megabytes:.0f} MB.", file=sys.stderr)
    percent_added, megabytes_added = sum(listening[part] - idle[part] for part in PARTS)
    print(f"With the engine, listening adds {percent_added:.2f}% and {megabytes_added:.0f} MB.", file=sys.stderr)
    return percent > BUDGET_PERCENT or megabytes > BUDGET_MEGABYTES


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(int(asyncio.run(measure(Path(sys.argv[1]), Path(scratch)))))
