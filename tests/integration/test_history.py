"""From a real recorder to the engine's database and its first questions."""

import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest
from homeassistant.components.recorder.db_schema import RecorderRuns
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.recorder import session_scope
from pytest_homeassistant_custom_component.components.recorder.common import async_wait_recording_done

from custom_components.activity_discovery.coordinator import client_for
from custom_components.activity_discovery.inputs import backfill, upkeep
from scripts.rig.processes import until
from tests.integration.helpers import KITCHEN_SETTINGS, Relay, act, eventually, set_up
from tests.integration.kitchen import DEVICE_CLASSES, HOB, MOTION, QUIET, TAP

HOUR, DAY = 3600, 86_400
ROBOT = "vacuum.robot"


@pytest.fixture
async def mock_recorder_before_hass(async_test_recorder):
    pass


@pytest.fixture(autouse=True)
def _brisk(monkeypatch):
    monkeypatch.setattr(backfill, "ROWS_PER_PIECE", 5)
    monkeypatch.setattr(upkeep, "SETTLE_SECONDS", 0.01)


def record(hass, when, states, hob_unit="W"):
    for entity_id, state in states.items():
        attributes = {"device_class": DEVICE_CLASSES.get(entity_id)}
        attributes |= {"unit_of_measurement": hob_unit} if entity_id == HOB else {}
        hass.states.async_set(entity_id, state, attributes, timestamp=when)


def stored(engine, entity_id):
    with closing(sqlite3.connect(engine.folder / "home.db")) as database:
        return database.execute("SELECT t, value FROM states WHERE entity = ? ORDER BY t", (entity_id,)).fetchall()


def onsets(engine, entity_id, value="on"):
    rows = stored(engine, entity_id)
    return [t for (t, now), (_, before) in zip(rows[1:], rows, strict=False) if now == value != before]


@pytest.fixture
async def evenings(hass, recorder_mock, kitchen):
    """Cooking on six days, with the hob in kW at first. A robot goes round, and Home Assistant stopped once."""
    for entity_id in QUIET:
        hass.states.async_remove(entity_id)
    now = int(time.time())
    starts = [now - day * DAY - HOUR for day in range(6, 0, -1)]
    record(hass, now - 7 * DAY, QUIET | {ROBOT: "docked"}, "kW")
    for start in starts:
        unit, power = ("kW", "1.4") if start == starts[0] else ("W", "1400")
        record(hass, start, {MOTION: "on", HOB: power}, unit)
        record(hass, start + 1740, QUIET, unit)
        record(hass, start + 5 * HOUR, {ROBOT: "cleaning", MOTION: "on"})
        record(hass, start + 6 * HOUR, {ROBOT: "docked", MOTION: "off"})
    record(hass, now - 3 * DAY + 12 * HOUR, {TAP: "on"})
    record(hass, now - 3 * DAY + 20 * HOUR, {TAP: "off"})
    await async_wait_recording_done(hass)
    began, stopped, restarted = (
        datetime.fromtimestamp(now - 3 * DAY + at, UTC) for at in (0, 12 * HOUR + 60, 20 * HOUR)
    )

    def note_stop():
        with session_scope(hass=hass) as session:
            session.add_all([RecorderRuns(start=began, end=stopped), RecorderRuns(start=restarted)])
            recorder_mock.states_manager.load_from_db(session)  # Its oldest state is now a week old.

    await recorder_mock.async_add_executor_job(note_stop)
    yield starts
    for entry in hass.config_entries.async_entries("activity_discovery"):
        await hass.config_entries.async_unload(entry.entry_id)


async def connect(hass, connection, entities):
    client = client_for(hass, connection)
    chosen = [entity for entity in KITCHEN_SETTINGS["entities"] if entity["id"] in entities]
    await client.change_settings(KITCHEN_SETTINGS | {"entities": chosen})
    await set_up(hass, connection, (await client.info()).home)
    return client


async def test_the_recorders_past_gives_the_first_questions(hass, evenings, new_engine):
    client = await connect(hass, new_engine.connection, [MOTION, HOB])
    await eventually(lambda: onsets(new_engine, HOB, 1400) == evenings, "every evening, in watts")

    async def cooking():
        found = (await act(hass, "get_questions", count=30))["questions"]
        hob = [datetime.fromisoformat(one["start"]).timestamp() for one in found if "hob" in one["summary"]]
        return min(hob, default=evenings[-1]) < evenings[-3] and [one for one in found if "motion" in one["summary"]]

    for question in await until(cooking, "questions about the whole week"):
        assert question["summary"].startswith("Kitchen, ")
        assert question["summary"].endswith(": motion, hob 1.4 kW"), "the robot's hour is not asked about"
        assert "Cooking" in question["suggestions"]
    assert hass.states.get("binary_sensor.kitchen_cooking") is None, "a suggestion is not an answer"
    assert not stored(new_engine, TAP), "what is not chosen is not sent"

    await client.change_settings(KITCHEN_SETTINGS)
    (opened,) = await eventually(lambda: onsets(new_engine, TAP), "the past of a new input")
    assert (opened + 60, None) in stored(new_engine, TAP), "nothing is known while Home Assistant is down"

    er.async_get(hass).async_update_entity(HOB, new_entity_id="sensor.stove_power")
    await eventually(lambda: not stored(new_engine, HOB), "the old id to go")
    assert onsets(new_engine, "sensor.stove_power", 1400) == evenings


async def test_a_gap_that_begins_while_home_assistant_is_down_begins_unknown(hass, evenings, recorder_mock):
    start = datetime.fromtimestamp(evenings[3] + 15 * HOUR, UTC)
    downtimes = await recorder_mock.async_add_executor_job(backfill._downtimes, hass)
    span = start, datetime.fromtimestamp(evenings[4], UTC), downtimes
    piece, _ = await recorder_mock.async_add_executor_job(backfill._piece, hass, {TAP: ""}, *span)
    assert [state for _, state in piece["states"][TAP]] == ["unavailable", "off"]


async def test_an_outage_is_filled_in_but_forgotten_time_is_not(hass, evenings, new_engine, stack):
    relay = await stack.enter_async_context(Relay(new_engine.port).open())
    client, forgotten = client_for(hass, new_engine.connection), evenings[2]
    span = {
        edge: datetime.fromtimestamp(forgotten + at, UTC).isoformat() for edge, at in (("start", -9), ("end", HOUR))
    }
    await client.post("forget", span | {"room": "", "names": False})
    await connect(hass, new_engine.connection | {"url": relay.url}, [MOTION, HOB])
    kept = [start for start in evenings if start != forgotten]
    await eventually(lambda: onsets(new_engine, HOB, 1400) == kept, "the other evenings")

    relay.cut()
    with closing(sqlite3.connect(new_engine.folder / "home.db")) as database, database:
        # As if the engine had been away since before the last evening.
        database.execute("UPDATE watches SET end = min(end, ?) WHERE start < ?", (kept[-1] - HOUR,) * 2)
        database.execute("DELETE FROM states WHERE t > ?", (kept[-1] - HOUR,))
    assert onsets(new_engine, HOB, 1400) == kept[:-1]
    relay.mend()
    await eventually(lambda: onsets(new_engine, HOB, 1400) == kept, "the evening that was missed")
