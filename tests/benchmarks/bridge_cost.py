"""What the whole rig costs a bridge.

    python -m tests.benchmarks.bridge_cost

The bridge is a process of its own. The radar, the lidar and the watch are outside it, on pseudo-terminals
and loopback. The two cameras' stand-ins are threads inside it, which are not counted; so what OpenCV and
depthai spend on USB transfer is not measured.
"""

import asyncio
import os
import sys
import tempfile
import threading
import time
from pathlib import Path

import pytest

from sensor_bridge import cli
from tests.bridge.devices import Lepton, OakD, Rplidar, SensorLogger, TiMmwave
from tests.bridge.engine import TOKEN, Engine, until

SECONDS = 60
BUDGET_PERCENT = 3
PUSHES_PER_SECOND = 1


def run_bridge(folder, url):
    patch = pytest.MonkeyPatch()
    for camera in (Lepton, OakD):
        camera(folder / "cameras", patch).plug()
    stand_ins = [thread for thread in threading.enumerate() if thread.daemon]
    (folder / "stand-ins").write_text(" ".join(str(thread.native_id) for thread in stand_ins))
    cli.run(url, folder / "token", "local")


def processor_seconds(pid, folder):
    def used(path):
        fields = Path(path, "stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    stand_ins = (folder / "stand-ins").read_text().split()
    return used(f"/proc/{pid}") - sum(used(f"/proc/{pid}/task/{thread}") for thread in stand_ins)


async def measure(folder):
    patch, engine = pytest.MonkeyPatch(), Engine()
    (folder / "token").write_text(TOKEN)
    (folder / "cameras").mkdir()
    outside = [fake(folder, patch) for fake in (TiMmwave, Rplidar, SensorLogger)]
    devices = [fake.device for fake in outside] + [fake(folder / "cameras", patch).device for fake in (Lepton, OakD)]
    outside[-1].steps_per_second = PUSHES_PER_SECOND
    for fake in outside:
        fake.plug()
    await engine.start()
    engine.bridges.configure(devices)
    bridge = await asyncio.create_subprocess_exec(sys.executable, "-m", __spec__.name, folder, engine.url)
    try:
        await until(lambda: all(engine.online(device.id) for device in devices))
        await asyncio.sleep(5)  # depthai unpacks its firmware in the background once it is imported.
        engine.batches.clear()
        start, used = time.monotonic(), processor_seconds(bridge.pid, folder)
        await asyncio.sleep(SECONDS)
        percent = 100 * (processor_seconds(bridge.pid, folder) - used) / (time.monotonic() - start)
    finally:
        bridge.terminate()
        await bridge.wait()
        await engine.stop()
    print("sensor,frames_per_second,kilobytes_per_second")
    for sensor in sorted(engine.batches):
        size = engine.frames(sensor).x.nbytes / 1000
        print(f"{sensor},{engine.count(sensor) / SECONDS:.1f},{size / SECONDS:.1f}")
    print(f"The bridge used {percent:.2f}% of a core; the budget is {BUDGET_PERCENT}%.", file=sys.stderr)
    return percent


if __name__ == "__main__":
    if sys.argv[1:]:
        run_bridge(Path(sys.argv[1]), sys.argv[2])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(asyncio.run(measure(Path(scratch))) > BUDGET_PERCENT)
