from datetime import datetime

import pytest
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import async_capture_events

from tests.integration.helpers import act, add_entry, at_rest, eventually, set_states, wait_for_state
from tests.integration.kitchen import COOKING, MOTION, write_history
from tests.integration.test_texts import add_the_manuals_automations

COOKING_SENSOR, WASHING_SENSOR = "binary_sensor.kitchen_cooking", "binary_sensor.kitchen_washing_up"
QUESTIONS = "sensor.activity_discovery_waiting_questions"


def as_picked(time):
    """What the date picker gives: local time, with no offset."""
    return dt_util.as_local(datetime.fromisoformat(time)).strftime("%Y-%m-%d %H:%M:%S")


async def test_an_answer_settles_its_question_and_brings_new_entities(hass, kitchen, new_engine, tmp_path):
    new_engine.command("import", write_history(tmp_path / "history"))  # Once taught, its questions are all settled.
    await at_rest(hass, await add_entry(hass, new_engine.connection))
    (question,) = (await act(hass, "get_questions", count=1))["questions"]
    waiting = int(hass.states.get(QUESTIONS).state)
    changes = async_capture_events(hass, "state_changed")

    span = {"start": as_picked(question["start"]), "end": as_picked(question["end"])}
    await act(hass, "answer", room=question["room"], activity="Tee kochen ☕", zone="Kettle", **span)

    await wait_for_state(hass, "binary_sensor.kitchen_tee_kochen", friendly_name="Kitchen Tee kochen ☕", answers=1)
    await wait_for_state(hass, "binary_sensor.kitchen_kettle_occupancy", "off")
    count = await eventually(lambda: [one for one in changes if one.data["entity_id"] == QUESTIONS], "a new count")
    assert int(count[0].data["new_state"].state) == waiting - 1


async def test_the_present_can_be_named(hass, entry):
    set_states(hass, {MOTION: "on"})
    await act(hass, "answer_now", room="Kitchen", activity="Tidying", config_entry_id=entry.entry_id)

    state = await wait_for_state(hass, "binary_sensor.kitchen_tidying")
    assert state.attributes["answers_needed"] > 0

    await async_setup_component(hass, "input_button", {"input_button": {"making_tea": {}}})
    await add_the_manuals_automations(hass)
    await hass.services.async_call("input_button", "press", {"entity_id": "input_button.making_tea"}, blocking=True)
    await wait_for_state(hass, "binary_sensor.kitchen_making_tea")


async def test_renaming_keeps_the_entity_and_the_text_as_typed(hass, entry):
    await act(hass, "rename", entity_id=COOKING_SENSOR, name="<b>{{ 1 + 1 }}</b>")
    await act(hass, "rename", entity_id="binary_sensor.kitchen_stove_occupancy", name="{Hob}")

    await wait_for_state(hass, "binary_sensor.kitchen_stove_occupancy", friendly_name="Kitchen {Hob} occupancy")
    assert hass.states.get(COOKING_SENSOR).name == "Kitchen <b>{{ 1 + 1 }}</b>"


async def test_both_entities_of_a_merge_keep_working(hass, entry):
    await act(hass, "merge", entity_id=COOKING_SENSOR, into=WASHING_SENSOR)
    set_states(hass, COOKING)

    await wait_for_state(hass, COOKING_SENSOR, "on", merged=True)
    assert hass.states.get(WASHING_SENSOR).state == "on"
    assert hass.states.get("sensor.kitchen_activity").state == "Washing up"


async def test_failures_name_their_cause(hass, entry, relay):
    with pytest.raises(ServiceValidationError, match=r"The engine refused: .*cellar"):
        await act(hass, "answer_now", room="cellar", activity="Brewing")
    for other in (MOTION, "binary_sensor.kitchen_occupancy", "binary_sensor.missing"):
        with pytest.raises(ServiceValidationError, match=f"{other} is not an activity or a zone"):
            await act(hass, "merge", entity_id=COOKING_SENSOR, into=other)
    relay.cut()
    with pytest.raises(HomeAssistantError, match="Cannot reach the engine"):
        await act(hass, "rename", entity_id=COOKING_SENSOR, name="Frying")
