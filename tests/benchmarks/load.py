"""Days of a made-up home through the running engine, on a clock that skips the waiting. Needs Linux's /proc.

python -m tests.benchmarks.load ordinary [DAYS [ROOMS]]
python -m tests.benchmarks.load scale [ROOMS]
python -m tests.benchmarks.load rig [HOURS [CAP_MB]]
"""

import asyncio
import resource
import sys
import tempfile
from collections import deque
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np

from activity_engine.answers import Answer
from activity_engine.home import DATABASE, STORAGE_CAP, Home
from activity_engine.live.engine import Engine
from activity_engine.recording import Sensor
from sensor_bridge.simulator import simulate
from tests.engine.made_up import DAY, HOUR, START

STEP, LONG_STEP = 60, 900
MB = 1024**2
ACTIVITIES, VISITS = 3, 20
CLASSES = ["motion", "door", "door", "door", "motion", "power", "temperature", "humidity"]


def ordinary_sensors(rooms):
    units = {"power": "W", "temperature": "°C", "humidity": "%"}
    return [
        Sensor(f"{domain}.room_{room}_{kind}_{n}", room=f"room_{room}", device_class=kind, unit=units.get(kind, ""))
        for room in range(rooms)
        for n, kind in enumerate(CLASSES)
        for domain in ["sensor" if kind in units else "binary_sensor"]
    ]


def ordinary_day(sensors, midnight):
    """Rows of time, entity and state, and the truth. Numbers report every ten minutes, and plugs in use each minute."""
    random, rows, truth = np.random.default_rng(int(midnight)), [], []
    for first in range(0, len(sensors), len(CLASSES)):
        own = sensors[first : first + len(CLASSES)]
        starts = midnight + 7 * HOUR + 1200.0 * np.sort(random.choice(48, VISITS, replace=False))
        ends, doings = starts + random.uniform(120, 900, VISITS), random.integers(ACTIVITIES, size=VISITS)
        truth += [
            Answer(*span, own[0].room, "", f"activity {n}") for *span, n in zip(starts, ends, doings, strict=True)
        ]
        for number, sensor in enumerate(own):
            used = (doings == number % ACTIVITIES) | (sensor.device_class == "motion")
            if sensor.unit:
                times = midnight + np.arange(random.uniform(0, 60), DAY, 60)
                on = (starts[used].searchsorted(times) > ends[used].searchsorted(times)) & (sensor.unit == "W")
                values = random.random(len(times)) + (1400 * on if sensor.unit == "W" else 21)
                sent = on | np.roll(on, 1) | (np.arange(len(times)) % 10 == random.integers(10))
                rows += [(t, sensor.id, f"{value:.2f}") for t, value in zip(times[sent], values[sent], strict=True)]
            else:
                rows.append((midnight, sensor.id, "off"))
                for start, end in zip(starts[used], ends[used], strict=True):
                    rows += [(start + random.uniform(0, 30), sensor.id, "on"), (end, sensor.id, "off")]
    return deque(sorted((float(t), *rest) for t, *rest in rows)), truth


class Run:
    """Each step of the clock wakes all of the engine's jobs that are due. It stands still while the engine works."""

    def __init__(self, home):
        self.now, self.home = START, home
        self._spent = self._totals()

    async def step_to(self, now):
        self.now = now
        await _let_jobs_run()
        await self.engine.saver.run(id)
        await _let_jobs_run()
        if self.engine.learner.is_busy:
            await self.engine.learner.lesson()

    async def live(self, rows, until, step):
        for end in np.arange(self.now + step, until + 1, step).tolist():
            while rows and rows[0][0] < end:
                self.now, entity, state = rows.popleft()
                self.engine.receive_states({entity: state})
            await self.step_to(end)

    def report(self, title):
        before, self._spent = self._spent, self._totals()
        engine, workers, written = self._spent - before
        memory = int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
        largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
        episodes = self.engine.saver.start(
            lambda home: home.database.sql.execute("SELECT count(*) FROM episodes").fetchone()
        )
        print(
            f"{title}: CPU {engine:.1f} s, workers {workers:.1f} s; memory {memory / MB:.0f} MB, "
            f"largest worker {largest / MB:.0f} MB; written {written / MB:.1f} MB; "
            f"{DATABASE} {(self.home.folder / DATABASE).stat().st_size / MB:.1f} MB; {episodes.result()[0]} episodes",
            flush=True,
        )

    @staticmethod
    def _totals():
        """Writes are those that the kernel sends to the disk, for this process and its workers."""
        own, workers = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return np.array([sum(own[:2]), sum(workers[:2]), 512 * (own.ru_oublock + workers.ru_oublock)])


async def _let_jobs_run():
    for _ in range(6):
        await asyncio.sleep(0)


@asynccontextmanager
async def running(settings, cap=STORAGE_CAP):
    with tempfile.TemporaryDirectory() as scratch, closing(Home(Path(scratch))) as home:
        home.configure(msgspec.to_builtins(settings))
        run = Run(home)
        with (
            patch("time.time", lambda: run.now),
            patch("time.monotonic", lambda: run.now - START),
            patch("activity_engine.home.STORAGE_CAP", cap),
            patch("activity_engine.live.engine._ASK_EVERY", np.inf),
            patch("activity_engine.live.care._CLOCK_JUMP", 2 * LONG_STEP),
        ):
            run.engine = Engine(home)
            task = asyncio.create_task(run.engine.run())
            yield run
            run.engine.learner.request()
            await run.engine.learner.lesson()
            run.report("one more look for questions")
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task


def ordinary_settings(sensors):
    watched = [{"id": s.id, "room": s.room, "device_class": s.device_class, "unit": s.unit} for s in sensors]
    watched[CLASSES.index("power")]["role"] = "stove"
    return {"entities": sensors, "care": {"sensors": watched}}


def first_answers(truth):
    """Three for each room but one, which is never taught."""
    return [one for n, one in enumerate(truth[VISITS:]) if n % VISITS < 3]


async def ordinary(days=30, rooms=6, watch=lambda engine: None):
    """Answered every third afternoon. `watch` may add listeners.

    Only the second day and the last go by minutes, and so save as often as a real engine.
    """
    sensors = ordinary_sensors(rooms)
    async with running(ordinary_settings(sensors)) as run:
        watch(run.engine)
        for day in range(days):
            rows, truth = ordinary_day(sensors, midnight := START + day * DAY)
            step = STEP if day in (1, days - 1) else LONG_STEP
            await run.live(rows, midnight + 14 * HOUR, step)
            if day % 3 == 0:
                await run.engine.answer(first_answers(truth))
            await run.live(rows, midnight + DAY, step)
            run.report(f"day {day + 1}, in steps of {step} s")


async def scale(rooms=60):
    sensors = ordinary_sensors(rooms)
    rows, truth = ordinary_day(sensors, START)
    async with running(ordinary_settings(sensors)) as run:
        await run.live(rows, START + 14 * HOUR, LONG_STEP)
        run.report("until the first answers")
        await run.engine.answer(first_answers(truth))
        await run.engine.learner.lesson()
        run.report("learning from them")
        await run.live(rows, START + 17 * HOUR, STEP)
        run.report("three hours, by minutes")


async def rig(hours=24, cap_mb=40):
    """The simulated kitchen's ten minutes over and over, so someone is there nearly all day. It is taught once."""
    simulation = simulate(10, seed=3, start=START)
    edges = START + np.arange(0, 601, STEP)
    async with running({}, cap_mb * MB) as run:
        for number in range(hours * HOUR // STEP):
            laps, part = divmod(number, len(edges) - 1)
            run.now += STEP
            for one in simulation.readings:
                frames = one.frames[slice(*one.frames.t.searchsorted(edges[part : part + 2]))]
                run.engine.receive_frames(one.sensor, one.room, frames.retimed(frames.t + 600 * laps))
            await run.step_to(run.now)
            if (elapsed := (number + 1) * STEP) == 600:
                await run.engine.answer([Answer(*one) for one in simulation.answers])
            if elapsed % (3 * HOUR) == 0:
                run.report(f"hour {elapsed // HOUR}")


if __name__ == "__main__":
    asyncio.run({"ordinary": ordinary, "scale": scale, "rig": rig}[sys.argv[1]](*map(int, sys.argv[2:])))
