"""From set-up to first questions, with a real recorder. States are simulated. In Home Assistant's environment:

pytest tests/benchmarks/backfill_cost.py --confcutdir tests/benchmarks -s
"""

import asyncio
import logging
import random
import resource
import time

import pytest
from homeassistant.components.recorder.db_schema import States, StatesMeta
from homeassistant.helpers.recorder import session_scope

from custom_components.activity_discovery.coordinator import client_for
from custom_components.activity_discovery.inputs import forwarder
from scripts.rig.engine import Engine
from tests.benchmarks.action_speed import watch_loop
from tests.integration.conftest import expected_lingering_timers, hass_config_dir  # noqa: F401
from tests.integration.helpers import eventually, set_up

DAYS, ROOMS, EACH, DAY = 10, 6, 25, 86_400


@pytest.fixture
def persistent_database():
    return True


def write_past(hass):
    """In each room, a power meter that reports every minute, and motion sensors used one visit in three."""
    choose, start, entities, count = random.Random(0), time.time() - DAYS * DAY, [], 0
    with session_scope(hass=hass) as session:
        for room in range(ROOMS):
            visits = [start + choose.uniform(0, DAYS * DAY - 600) for _ in range(20 * DAYS)]
            logs = {f"sensor.r{room}_power": [(start + t, f"{choose.random():.2f}") for t in range(0, DAYS * DAY, 60)]}
            for number in range(EACH - 1):
                onsets = [visit + choose.uniform(0, 300) for visit in choose.sample(visits, len(visits) // 3)]
                logs[f"binary_sensor.r{room}_{number}_motion"] = [
                    row for t in onsets for row in ((t, "on"), (t + 60, "off"))
                ]
            for entity_id, log in logs.items():
                session.add(meta := StatesMeta(entity_id=entity_id))
                session.flush()
                rows = [{"metadata_id": meta.metadata_id, "state": state, "last_updated_ts": t} for t, state in log]
                session.bulk_insert_mappings(States, rows)
                entities.append({"id": entity_id, "room": f"room{room}"})
                count += len(rows)
    return entities, count


async def test_backfill(recorder_mock, hass, enable_custom_integrations, socket_enabled, tmp_path, monkeypatch):
    logging.disable(logging.INFO)
    hass.loop.set_debug(False)
    entities, count = await recorder_mock.async_add_executor_job(write_past, hass)
    engine, send, done, turns = Engine(tmp_path / "home"), forwarder.async_send_past, [], []

    async def timed(*arguments):
        await send(*arguments)
        done.append(time.monotonic() - began)

    monkeypatch.setattr(forwarder, "async_send_past", timed)
    spent = time.process_time()
    async with engine.serving():
        client, began = client_for(hass, engine.connection), time.monotonic()
        await client.change_settings({"entities": entities})
        entry = await set_up(hass, engine.connection, (await client.info()).home)
        watcher = asyncio.create_task(watch_loop(turns))
        await eventually(lambda: entry.runtime_data.data.questions, "first questions")
        first = time.monotonic() - began
        await eventually(lambda: done, "all of the past")
        watcher.cancel()
        await hass.config_entries.async_unload(entry.entry_id)
    print(f"\n{count} states: first questions after {first:.1f} s, all sent after {done[0]:.1f} s")
    engines = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    print(f"CPU: {time.process_time() - spent:.1f} s in Home Assistant, {engines:.1f} s in the engine and its workers")
    print(f"the event loop's longest turn: {1000 * max(turns):.0f} ms of CPU")
