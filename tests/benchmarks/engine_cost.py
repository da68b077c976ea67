"""What the engine costs on one thread: `python -m tests.benchmarks.engine_cost [first]`. Inputs are simulated."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from activity_engine.features import Observer, survey
from activity_engine.recording import format_time
from scripts.rig.engine import Engine
from sensor_bridge.simulator import simulate
from tests.engine.made_up import DAY, START, frame_history, write_csv

# A child's peak memory starts at its parent's, so commands are started from a small process.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"  {sys.argv[2]}: {used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss // 1024} MB", file=sys.stderr)"""
PAPERS_FIVE = ("thermal", "pose", "depth", "imu", "doppler")


def features_in_bulk():
    readings = simulate(10, seed=3).readings
    began = time.process_time()
    history = frame_history({r.sensor: r.frames for r in readings if r.frames.modality in PAPERS_FIVE})
    ticks = np.arange(np.ceil(history.start), history.end, 0.5)
    Observer(survey(history)["kitchen"], history).features(ticks)
    print(f"features, five sensors: {1000 * (time.process_time() - began) / len(ticks):.2f} ms a window")


def timed(folder, *arguments):
    command = [sys.executable, "-c", MEASURE, "activity-discovery", *map(str, arguments), "--data", folder]
    return subprocess.check_output(command, text=True)


def commands(title, recording, folder):
    """Forty questions, answered with three names in turn: the cost does not depend on their being right."""
    print(title)
    timed(folder, "import", recording)
    questions = timed(folder, "questions", "--count", 40).splitlines()[1:]
    rows = [(*line.split(",")[:3], "", "abc"[index % 3]) for index, line in enumerate(questions)]
    timed(folder, "answer", write_csv(folder / "answers.csv", "start,end,room,zone,activity", rows))
    timed(folder, "recognize", recording)


def ordinary_home(folder, days, rooms=6, each=25):
    """Twenty visits a day to each room, in which each of its entities is used one time in three."""
    random, sensors, rows = np.random.default_rng(0), [], []
    for room in range(rooms):
        visits = START + random.uniform(0, days * DAY, 20 * days)
        for number in range(each):
            sensors.append((id := f"binary_sensor.s{room}_{number}", "state", f"room {room}", "motion"))
            for start in random.choice(visits, len(visits) // 3) + random.uniform(0, 300, len(visits) // 3):
                rows += [(id, "on", format_time(start)), (id, "off", format_time(start + random.uniform(5, 200)))]
    folder.mkdir()
    write_csv(folder / "sensors.csv", "id,modality,room,device_class", sensors)
    write_csv(folder / "states.csv", "entity_id,state,last_changed", rows)
    return folder


def as_exported(recording, days, rooms=6):
    """Five of each room's 25 entities become a plug's: its power and four useless ones, reporting every minute."""
    random, path = np.random.default_rng(0), recording.with_suffix(".csv")
    header, *rows = (recording / "states.csv").read_text().splitlines()
    kept = [row for row in rows if int(row.partition(",")[0].rpartition("_")[2]) >= 5]
    times = list(map(format_time, START + np.arange(0, days * DAY, 60)))
    with path.open("w") as file:
        print(header, *kept, sep="\n", file=file)
        for room in range(rooms):
            watts = np.repeat(random.random(len(times) // 10) < 0.03, 10) * 1400 + random.random(len(times))
            columns = {"power": watts, "energy": watts.cumsum() / 60_000, "voltage": 230 + watts % 1}
            for name, states in (columns | {"linkquality": watts % 1 * 255}).items():
                file.writelines(f"sensor.plug{room}_{name},{n:.2f},{t}\n" for n, t in zip(states, times, strict=True))
            file.writelines(f"sensor.plug{room}_last_seen,{t},{t}\n" for t in times)
    return path


def first_questions(scratch):
    for days in (10, 100):
        recording = ordinary_home(scratch / f"first{days}", days)
        for title, source in (("a recording", recording), ("a bare export", as_exported(recording, days))):
            print(f"{days} days of 150 entities, as {title}", flush=True)
            timed(folder := Path(tempfile.mkdtemp(dir=scratch)), "import", source)
            timed(folder, "questions", "--count", 10)


async def live(folder, recording, seconds=60):
    """The engine's own process, without its worker or bridge, from Linux's /proc."""
    engine = Engine(folder)
    engine.teach(recording)
    async with engine.serving(), engine.fed_by("simulate"):
        await asyncio.sleep(25)
        process = serving(folder)
        began = int((process / "schedstat").read_text().split()[0])
        await asyncio.sleep(seconds)
        used = (int((process / "schedstat").read_text().split()[0]) - began) / 1e9
        memory = int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 2**20
    print(f"live, seven sensors, occupied: {100 * used / seconds:.1f}% of a core, {memory} MB")


def serving(folder):
    arguments = b"serve\0--data\0" + bytes(folder)
    return next(path.parent for path in Path("/proc").glob("[0-9]*/cmdline") if arguments in path.read_bytes())


def main():
    with threadpool_limits(1), tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        first_questions(scratch)
        if sys.argv[1:] == ["first"]:
            return
        features_in_bulk()
        for minutes in (10, 100):
            simulate(minutes, seed=3).write(recording := scratch / f"rig{minutes}")
            commands(f"{minutes} minutes of seven fast sensors", recording, scratch / f"rig{minutes}-home")
        for days in (10, 100):
            commands(f"{days} days of 150 entities", ordinary_home(scratch / f"{days}", days), scratch / f"{days}-home")
        asyncio.run(live(scratch / "live", scratch / "rig10"))


if __name__ == "__main__":
    main()
