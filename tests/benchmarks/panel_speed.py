"""How long each screen's data takes with 90 days of history: `python -m tests.benchmarks.panel_speed`.

The home is simulated: six rooms of 25 entities, and a kitchen with seven fast sensors, in use for 3 hours a day.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import aiohttp
import numpy as np

from activity_engine import cache
from activity_engine.answers import Answer
from activity_engine.episodes import Episode, Reason, Run
from activity_engine.evaluation.results import IN_USE, Evaluation, RoomResult, SensorSet, Trial
from activity_engine.home import Home
from activity_engine.learning import Study
from activity_engine.recogniser import Reliability
from activity_engine.recording import Sensor
from activity_engine.store.minutes import compress
from activity_engine.tree import Kind
from scripts.rig.engine import Engine
from sensor_bridge.simulator import simulate
from tests.benchmarks.live_cost import serving
from tests.engine.made_up import DAY, HOUR, frame_history
from tests.panel.browser import browsing, go_to, log_in

DAYS, ROOMS, ENTITIES, VISITS, FAST_HOURS = 90, 6, 25, 20, 3
TARGET_MS = 200


def fill(home, now, days=DAYS, rooms=ROOMS):
    random, sql, first = np.random.default_rng(0), home.database.sql, now - days * DAY
    visits = {f"room {n}": np.sort(random.uniform(first, now - 900, VISITS * days)) for n in range(rooms)}
    for number, (room, starts) in enumerate(visits.items()):
        sensors = [Sensor(f"binary_sensor.s{number}_{n}", room=room, device_class="motion") for n in range(ENTITIES)]
        home.add_sensors(sensors)
        for sensor in sensors:
            on = random.choice(starts, len(starts) // 3) + random.uniform(0, 300, len(starts) // 3)
            rows = [(sensor.id, t + lasts, state) for t in on.tolist() for lasts, state in ((0, "on"), (90, "off"))]
            sql.executemany("INSERT INTO states VALUES (?, ?, ?)", [(sensor.id, first, "off"), *rows])
            sql.execute("INSERT INTO watches VALUES (?, ?, ?)", (sensor.id, first, now))
    rig = frame_history({one.sensor: one.frames for one in simulate(3, seed=3, start=0).readings})
    home.add_sensors(rig.sensors)
    minutes = [now // 60 * 60 - day * DAY - 60 * n for day in range(days) for n in range(1, 60 * FAST_HOURS)]
    for id, signals in rig.signals.items():
        one = signals[(signals.t >= 60) & (signals.t < 120)]
        packed = (compress(type(one)(one.t - 60 + start, one.names, one.values)) for start in minutes)
        sql.executemany("INSERT INTO signals VALUES (?, ?, ?)", zip([id] * len(minutes), minutes, packed, strict=True))
    visits["kitchen"] = np.array(minutes)
    for room, starts in visits.items():
        length, asked = 50 if room == "kitchen" else 300, random.choice(starts, 60).tolist()
        home.answer([Answer(t, t + length, room, f"zone {n % 3}", f"activity {n % 8}") for n, t in enumerate(asked)])
        ids = [node.id for node in home.records.tree().of(room, Kind.ACTIVITY)]
        episodes = (Episode(f"{room} {t}", room, random.choice(ids), None, t, t + length, Reason.LEFT) for t in starts)
        home.records.add_episodes(episodes)


def add_evaluation(home):
    """One of the right size, without the wait for a real one."""
    rooms = {}
    for room, labels in home.labels().items():
        scores = {label.activity: Reliability(7, 0.5) for label in labels}
        sets = [SensorSet(f"without {s.id}", s.id, scores) for s in home.outline().sensors if s.room == room]
        trials = [Trial(one, [Run(one.start + 5, one.end, one.activity, None)], True) for one in labels]
        rooms[room] = RoomResult([SensorSet(IN_USE, None, scores), *sets], trials)
    cache.save(home.folder, "evaluation", Evaluation(time.time(), b"", rooms))


def screens(now, rooms):
    """What each screen asks for when it opens, all at once."""

    def span(seconds, before=0):
        return f"start={now - before - seconds}&end={now - before}"

    matrices = [f"panel/matrix?room={room}&{span(HOUR)}" for room in rooms]
    return {
        "Now": ["panel/evidence", f"panel/timeline?{span(DAY)}", "care", "care/sensors"],
        "Questions": ["clips", "tree", f"panel/matrix?room=kitchen&{span(65, 40 * DAY)}"],
        "Activities": ["panel/activities?granularity=0.3", "evaluation"],
        "Sensors": ["panel/sensors", "panel/frames", "evaluation", f"panel/timeline?{span(HOUR)}", *matrices],
        "Privacy": ["panel/storage", "camera", "calls", "session"],
    }


def cpu_ms(engine):
    """Of all its threads, from Linux's /proc. Unlike the clock, it hardly depends on what else the machine does."""
    return sum(int(path.read_text().split()[0]) for path in serving(engine.folder).glob("task/*/schedstat")) / 1e6


async def measure(engine):
    headers = {"Authorization": f"Bearer {engine.connection['token']}"}
    patient = aiohttp.ClientTimeout(total=None)
    async with aiohttp.ClientSession(
        f"{engine.url}/api/", headers=headers, raise_for_status=True, timeout=patient
    ) as web:

        async def get(path):
            async with web.get(path) as reply:
                return await reply.json()

        await get("questions")
        assert (await get("evaluation"))["figures"]
        rooms, worst = [room["id"] for room in (await get("panel/home"))["rooms"]], 0
        for screen, paths in screens(time.time(), rooms).items():
            times, used = [], cpu_ms(engine)
            for _ in range(9):
                began = time.perf_counter()
                await asyncio.gather(*map(get, ["panel/home", *paths]))
                times.append(1000 * (time.perf_counter() - began))
            worst = max(worst, statistics.median(times))
            cpu = (cpu_ms(engine) - used) / len(times)
            print(
                f"{screen}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f}, engine's CPU {cpu:.0f}"
            )
        return worst


async def twenty_questions(engine):
    """The waiting alone: each is answered as soon as its picture has been drawn, while the engine learns."""
    async with browsing() as page:
        await log_in(page, engine.url, engine.connection["token"])
        began = time.perf_counter()
        await go_to(page, "Questions")
        for count in range(1, 21):
            await page.locator(".question .strip").first.wait_for()
            await page.keyboard.press("1")
            await page.get_by_text(f"{count} answer").wait_for()
        print(f"twenty questions: {time.perf_counter() - began:.1f} s")


async def main(folder):
    folder.mkdir()
    with closing(Home(folder)) as home, home.database.transaction():
        fill(home, time.time())
        add_evaluation(home)
        Study(home).learn()
    print(f"database: {(folder / 'home.db').stat().st_size // 2**20} MB")
    engine = Engine(folder)
    async with engine.serving():
        worst = await measure(engine)
        await twenty_questions(engine)
    return worst


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(asyncio.run(main(Path(scratch) / "home")) >= TARGET_MS)
