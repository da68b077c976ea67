"""A real `hass` and a real engine, from the config flow to an automation that fires."""

import csv
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from scripts.rig.processes import until
from tests.end_to_end.sensors import report
from tests.integration.kitchen import COOKING, QUIET, write_history, write_table

LAST_STARTED = "input_text.last_started"
QUESTIONS = 26


@asynccontextmanager
async def home(install, engine, room):
    """Both running, with an automation that notes each activity that starts in the room."""
    automation = {
        "triggers": {
            "trigger": "event.received",
            "target": {"entity_id": f"event.{room}_episode"},
            "options": {"event_type": ["started"]},
        },
        "actions": {
            "action": "input_text.set_value",
            "data": {"entity_id": LAST_STARTED, "value": "{{ trigger.to_state.attributes.activity }}"},
        },
    }
    hass = install({"automation": [automation], "input_text": {"last_started": None}})
    async with engine.serving(), hass.started():
        yield hass
    assert hass.complaints() == []


def answer_truthfully(questions, truth):
    for question in questions:
        start, end = (datetime.fromisoformat(question[edge]) for edge in ("start", "end"))
        for span in truth:
            if (
                datetime.fromisoformat(span["start"])
                <= start + (end - start) / 2
                <= datetime.fromisoformat(span["end"])
            ):
                yield question["start"], question["end"], question["room"], span["activity"]


async def test_a_real_radar_recording_fires_an_automation(install, engine, shared, tmp_path):
    recordings = shared / "data/sets/radar"
    truth = list(csv.DictReader((recordings / "truth.csv").read_text().splitlines()))
    engine.command("import", recordings / "teach")

    async with home(install, engine, "room") as hass:
        await hass.set_up_integration({"user": engine.connection})
        questions = csv.DictReader(engine.command("questions", "--count", QUESTIONS).splitlines())
        write_table(tmp_path / "answers.csv", "start,end,room,activity", answer_truthfully(questions, truth))
        engine.command("answer", tmp_path / "answers.csv")

        async with engine.fed_by("play", recordings / "test"):
            # The recording has 40 s of boxing, then a minute of walking.
            await hass.wait_for_state("binary_sensor.room_boxing", "on")
            await hass.wait_for_state(LAST_STARTED, "walking")
            await hass.wait_for_state("binary_sensor.room_walking", "on")


async def test_ordinary_sensors_fire_an_automation(install, engine, tmp_path):
    engine.teach(write_history(tmp_path / "history"))

    async with home(install, engine, "kitchen") as hass:
        await report(hass, QUIET)
        forms = {"rooms": {"rooms": ["kitchen"]}, "entities": {"entities": list(QUIET)}}
        await hass.set_up_integration({"user": engine.connection} | forms)
        await until(lambda: is_surely_empty(hass), "the kitchen to be empty")

        await report(hass, COOKING)
        await hass.wait_for_state(LAST_STARTED, "Cooking")
        await hass.wait_for_state("binary_sensor.kitchen_cooking", "on")


async def is_surely_empty(hass):
    """What begins just as the sensors come online is not reported as a start: it may have been going on before."""
    state = await hass.wait_for_state("sensor.kitchen_activity", "empty")
    return datetime.now(UTC) - datetime.fromisoformat(state["last_changed"]) > timedelta(seconds=3)
