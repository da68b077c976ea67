"""Set-up, reload and each action, in a small and a large made-up home with a real engine.

In Home Assistant's environment: pytest tests/benchmarks/action_speed.py --confcutdir tests/benchmarks -s
"""

import asyncio
import logging
import time
from datetime import UTC, datetime, timedelta

import pytest
from homeassistant.setup import async_setup_component

from custom_components.activity_discovery import PLATFORMS
from custom_components.activity_discovery.const import DOMAIN
from custom_components.activity_discovery.coordinator import client_for
from scripts.rig.engine import Engine
from tests.integration.conftest import expected_lingering_timers, hass_config_dir  # noqa: F401
from tests.integration.helpers import set_up
from tests.integration.kitchen import write_table

SENSORS, ACTIVITIES = 8, 5
YESTERDAY = datetime.now(UTC) - timedelta(days=1)


def span(visit):
    start = YESTERDAY + timedelta(hours=visit + 1)
    return start.isoformat(), (start + timedelta(minutes=5)).isoformat()


def write_home(folder, rooms):
    """Each activity has a zone and a sensor of its own. Only the first room has a past, as learning is not timed."""
    sensors = [(f"binary_sensor.r{r}_{n}", "state", f"r{r}", "motion") for r in range(rooms) for n in range(SENSORS)]
    states = [(id, "off", YESTERDAY.isoformat()) for id, *_ in sensors[:SENSORS]]
    for n in range(ACTIVITIES):
        states += [(sensors[n][0], *row) for row in zip(("on", "off"), span(n), strict=True)]
    folder.mkdir()
    write_table(folder / "sensors.csv", "id,modality,room,device_class", sensors[:SENSORS])
    write_table(folder / "states.csv", "entity_id,state,last_changed", states)
    return [{"id": id, "room": room, "device_class": kind} for id, _, room, kind in sensors]


def answer(room, n):
    start, end = span(n)
    return {"start": start, "end": end, "room": f"r{room}", "zone": f"Zone {n}", "activity": f"Doing {n}"}


async def watch_loop(turns):
    """Notes the CPU time for which others hold the event loop."""
    while True:
        before = time.thread_time()
        await asyncio.sleep(0.005)
        turns.append(time.thread_time() - before)


async def timed(hass, name, job):
    """With what follows from it in the next half second, such as a new snapshot."""
    turns = []
    watcher, began, spent = asyncio.create_task(watch_loop(turns)), time.monotonic(), time.thread_time()
    await asyncio.sleep(0)
    result = await job
    waited, spent = time.monotonic() - began, time.thread_time() - spent
    await asyncio.sleep(0.5)
    watcher.cancel()
    print(f"{name:18} {1000 * waited:6.0f} ms, CPU {1000 * spent:5.0f} ms, longest turn {1000 * max(turns):4.0f} ms")
    return result


@pytest.mark.parametrize("rooms", [6, 60])
async def test_actions(hass, enable_custom_integrations, socket_enabled, tmp_path, rooms):
    logging.disable(logging.INFO)
    hass.loop.set_debug(False)
    engine, entities = Engine(tmp_path / "engine"), write_home(tmp_path / "past", rooms)
    engine.command("import", tmp_path / "past")
    for entity in entities:
        hass.states.async_set(entity["id"], "off", {"device_class": "motion"})
    alert = {"entity_id": "binary_sensor.activity_discovery_no_sign_of_life"}
    actions = {
        "get_questions": {},
        "rename": {"entity_id": "binary_sensor.r0_doing_0", "name": "Cooking"},
        "acknowledge": alert,
        "snooze": alert | {"minutes": 5},
        "pause_for_visitor": {"minutes": 5},
        **{f"{verb}_clips": {} for verb in ("get", "find", "approve", "discard")},
        "answer": answer(0, ACTIVITIES),
        "answer_now": {"room": "r0", "activity": "Newer"},
        "merge": {"entity_id": "binary_sensor.r0_doing_1", "into": "binary_sensor.r0_doing_2"},
    }

    async with engine.serving():
        client = client_for(hass, engine.connection)
        unused = {"url": f"{engine.url}/unused", "model": "none"}  # Clips can be approved only for some model.
        await client.change_settings({"entities": entities, "endpoint": unused})
        await client.post("answers", [answer(room, n) for room in range(rooms) for n in range(ACTIVITIES)])
        for domain in (DOMAIN, *PLATFORMS):
            await async_setup_component(hass, domain, {})
        print(f"\n{rooms} rooms")
        entry = await timed(hass, "first set-up", set_up(hass, engine.connection, (await client.info()).home))
        await client.questions(1)
        await timed(hass, "reload", hass.config_entries.async_reload(entry.entry_id))
        assert actions.keys() == hass.services.async_services_for_domain(DOMAIN).keys()
        for name, data in actions.items():
            call = hass.services.async_call(DOMAIN, name, data, blocking=True, return_response=name.startswith("get"))
            await timed(hass, name, call)
        print(len(hass.states.async_all()) - len(entities), "entities")
        await hass.config_entries.async_unload(entry.entry_id)
