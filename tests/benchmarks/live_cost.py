"""A real engine that follows an occupied kitchen: its load, and its delay. `engine_cost` runs these."""

import asyncio
import os
import time
from contextlib import asynccontextmanager, suppress
from itertools import cycle
from pathlib import Path

import aiohttp
import numpy as np

from activity_engine.answers import Label
from activity_engine.recording import parse_time
from scripts.rig.demo import CONFIGURATION
from scripts.rig.engine import Engine
from scripts.rig.home_assistant import HomeAssistant
from sensor_bridge.playback import play
from sensor_bridge.uplink import Uplink
from tests.benchmarks.cost_inputs import PAPERS_SIX, kitchen, spliced
from tests.engine.made_up import KITCHEN, START, USES, write_answers, write_recording

SETTLING = 20
TURN, TURNS = 14.3, ["washing up", "cooking"]


@asynccontextmanager
async def busy_engine(scratch, activity_seconds):
    engine, simulation = Engine(scratch / "engine"), spliced(kitchen(PAPERS_SIX), activity_seconds)
    simulation.write(scratch / "lesson")
    engine.teach(scratch / "lesson")
    async with engine.serving(), asyncio.TaskGroup() as tasks:
        uplink = Uplink(engine.url, (engine.folder / "bridge-token").read_text().strip(), "simulator")
        feeding = tasks.create_task(play(uplink, [simulation.readings]))
        yield engine
        feeding.cancel()


async def load(scratch, seconds=60):
    """The engine's own process, without its worker or bridge, from Linux's /proc. It saves once in a minute."""
    async with busy_engine(scratch, 15) as engine:
        await asyncio.sleep(SETTLING)
        process = serving(engine.folder)
        began = processor_time(process)
        await asyncio.sleep(seconds)
        used = processor_time(process) - began
        memory = int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 2**20
    print(f"live, six sensors, occupied: {100 * used / seconds:.2f}% of a core, {memory} MB")


async def latency(scratch):
    async with busy_engine(scratch, 2) as engine, home_assistant(scratch).started() as hass:
        await hass.set_up_integration({"user": engine.connection, "rooms": {"rooms": ["kitchen"]}})
        await measure_delay("six sensors over a bridge", engine, hass, 120)


async def state_latency(scratch):
    """Cooking and washing up take turns, out of step with such a room's tick of five seconds."""
    engine = Engine(scratch / "engine")
    doings = [Label(START + TURN * n, START + TURN * (n + 1), None, TURNS[n % 2]) for n in range(60)]
    rows = [(sensor.id, state, one.start) for one in doings for sensor, state in states_of(one.activity).items()]
    write_answers(write_recording(scratch / "lesson", rows) / "answers.csv", doings)
    engine.teach(scratch / "lesson")
    async with engine.serving(), home_assistant(scratch).started() as hass:
        await report(hass, "cooking")
        entities = {"entities": [sensor.id for sensor in KITCHEN]}
        await hass.set_up_integration(
            {"user": engine.connection, "rooms": {"rooms": ["kitchen"]}, "entities": entities}
        )
        turns = asyncio.create_task(take_turns(hass))
        await measure_delay("states alone", engine, hass, 300)
        turns.cancel()


def home_assistant(scratch):
    return HomeAssistant(scratch / "home-assistant", CONFIGURATION)


async def take_turns(hass):
    for activity in cycle(TURNS):
        await asyncio.sleep(TURN)
        await report(hass, activity)


def states_of(activity):
    return {sensor: busy if sensor in USES[activity] else idle for sensor, (idle, busy) in KITCHEN.items()}


async def report(hass, activity):
    for sensor, state in states_of(activity).items():
        attributes = {"device_class": sensor.device_class, "unit_of_measurement": sensor.unit}
        await hass.request("POST", f"states/{sensor.id}", {"state": state, "attributes": attributes})


async def measure_delay(title, engine, hass, seconds):
    """From the tick that the engine gives as a state's start to the time that Home Assistant records for it."""
    await asyncio.sleep(SETTLING)
    ticks = await state_starts(engine, seconds)
    await asyncio.sleep(6)  # The recorder commits every five.
    (states,) = await hass.request("GET", "history/period?filter_entity_id=sensor.kitchen_activity")
    shown = np.array([parse_time(state["last_changed"]) for state in states])
    median, high = np.percentile(1000 * (shown[shown.searchsorted(ticks)] - ticks), [50, 95])
    print(f"delay, {title}, {len(ticks)} changes: median {median:.0f} ms, 95th percentile {high:.0f} ms")


async def state_starts(engine, seconds):
    began, starts = time.time(), set()
    headers = {"Authorization": f"Bearer {engine.connection['token']}"}
    async with aiohttp.ClientSession(engine.url, headers=headers) as session, session.ws_connect("/api/stream") as news:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                async for message in news:
                    if now := message.json().get("now"):
                        starts.add(parse_time(now["since"]))
    return np.array(sorted(start for start in starts if start > began))


def processor_time(process):
    """Of all its threads."""
    return sum(int(path.read_text().split()[0]) for path in process.glob("task/*/schedstat")) / 1e9


def serving(folder):
    arguments = b"serve\0--data\0" + bytes(folder)
    return next(path.parent for path in Path("/proc").glob("[0-9]*/cmdline") if arguments in path.read_bytes())
