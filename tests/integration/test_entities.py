import json

import pytest
from homeassistant.const import EVENT_STATE_REPORTED
from homeassistant.core import callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.json import json_bytes
from pytest_homeassistant_custom_component.common import async_capture_events, async_mock_service

from custom_components.activity_discovery import async_remove_config_entry_device
from custom_components.activity_discovery.diagnostics import async_get_config_entry_diagnostics
from tests.integration.helpers import GRANULARITY, at_rest, eventually, set_states, wait_for_state
from tests.integration.kitchen import COOKING, QUIET, WASHING_UP
from tests.integration.test_texts import add_the_manuals_automations


def device_of(hass, entity_id):
    return dr.async_get(hass).async_get(er.async_get(hass).async_get(entity_id).device_id)


async def test_a_room_is_a_device_in_its_area_with_an_entity_for_all_that_is_known(hass, entry, kitchen):
    room = device_of(hass, "sensor.kitchen_activity")
    states = [hass.states.get(one.entity_id) for one in er.async_entries_for_device(er.async_get(hass), room.id)]
    states = [state for state in states if state.attributes.get("device_class") != "problem"]

    assert (room.name, room.area_id) == ("Kitchen", kitchen.id)
    assert room.via_device_id == device_of(hass, GRANULARITY).id
    assert {state.entity_id: (state.name, state.state) for state in states} == {
        "binary_sensor.kitchen_cooking": ("Kitchen Cooking", "off"),
        "binary_sensor.kitchen_washing_up": ("Kitchen Washing up", "off"),
        "binary_sensor.kitchen_occupancy": ("Kitchen Occupancy", "off"),
        "binary_sensor.kitchen_sink_occupancy": ("Kitchen Sink occupancy", "off"),
        "binary_sensor.kitchen_stove_occupancy": ("Kitchen Stove occupancy", "off"),
        "calendar.kitchen_episodes": ("Kitchen Episodes", "off"),
        "event.kitchen_episode": ("Kitchen Episode", "unknown"),
        "sensor.kitchen_activity": ("Kitchen Activity", "empty"),
    }
    assert hass.states.get("sensor.kitchen_activity").attributes["options"][:2] == ["Cooking", "Washing up"]
    assert hass.states.get("binary_sensor.kitchen_cooking").attributes["answers"] == 6


async def test_forwarded_states_become_episodes(hass, entry):
    await at_rest(hass, entry)  # Just after a new model, nothing `started`.
    await add_the_manuals_automations(hass)
    fan = async_mock_service(hass, "fan", "turn_on")
    changes = async_capture_events(hass, "state_changed")
    set_states(hass, COOKING)
    await wait_for_state(hass, "event.kitchen_episode", event_type="started", activity="Cooking")

    assert hass.states.get("binary_sensor.kitchen_cooking").state == "on"
    assert hass.states.get("binary_sensor.kitchen_occupancy").state == "on"
    assert hass.states.get("binary_sensor.kitchen_washing_up").state == "off"
    await wait_for_state(hass, "binary_sensor.kitchen_stove_occupancy", "on")
    await wait_for_state(hass, "sensor.kitchen_activity", "Cooking", status="active", zone="Stove")

    set_states(hass, WASHING_UP)
    await wait_for_state(hass, "event.kitchen_episode", event_type="started", activity="Washing up")

    started, ended, next_one = (
        change.data["new_state"].attributes for change in changes if change.data["entity_id"].startswith("event.")
    )
    assert (ended["event_type"], ended["activity"]) == ("ended", "Cooking")
    assert ended["reason"] in {"changed", "unfamiliar"}
    assert started["episode_id"] == ended["episode_id"] != next_one["episode_id"]
    assert hass.states.get("binary_sensor.kitchen_cooking").state == "off"
    assert [call.data["entity_id"] for call in fan] == [["fan.extractor"]]


async def test_lost_sensors_never_read_as_all_clear(hass, entry):
    for entity_id in QUIET:
        hass.states.async_remove(entity_id)
    await wait_for_state(hass, "sensor.kitchen_activity", "offline")

    sensed = [one for one in hass.states.async_all("binary_sensor") if one.attributes.get("device_class") != "problem"]
    assert {state.state for state in sensed} == {"unavailable"}


async def test_changing_granularity_writes_no_other_state(hass, entry):
    await at_rest(hass, entry)
    changes, rewritten = async_capture_events(hass, "state_changed"), []
    hass.bus.async_listen(EVENT_STATE_REPORTED, rewritten.append, callback(lambda _: True))

    await hass.services.async_call("number", "set_value", {"entity_id": GRANULARITY, "value": 0.2}, blocking=True)
    await wait_for_state(hass, GRANULARITY, "0.2")
    await hass.async_block_till_done()

    assert (await entry.runtime_data.client.settings())["granularity"] == pytest.approx(0.2)
    written = [event.data["entity_id"] for event in changes + rewritten]
    assert [entity_id for entity_id in written if "last_sign" not in entity_id] == [GRANULARITY]  # That one is polled.


async def test_only_a_room_that_the_engine_has_dropped_can_be_deleted_and_it_can_come_back(hass, entry):
    client = entry.runtime_data.client
    rooms = (await client.settings())["rooms"]
    await client.change_settings({"rooms": [*rooms, {"id": "hall", "name": "Hall"}]})
    await wait_for_state(hass, "sensor.hall_activity", "offline")
    await client.change_settings({"rooms": rooms})
    await wait_for_state(hass, "sensor.hall_activity", "unavailable")

    for entity_id, deletable in {
        "sensor.hall_activity": True,
        "sensor.kitchen_activity": False,
        GRANULARITY: False,
    }.items():
        assert await async_remove_config_entry_device(hass, entry, device_of(hass, entity_id)) is deletable

    dr.async_get(hass).async_remove_device(device_of(hass, "sensor.hall_activity").id)
    await hass.async_block_till_done()
    assert hass.states.get("sensor.hall_activity") is None
    await client.change_settings({"rooms": [*rooms, {"id": "hall", "name": "Hall"}]})
    await wait_for_state(hass, "sensor.hall_activity", "offline")


async def test_what_a_person_hides_or_forgets_leaves_no_entity(hass, entry):
    client, registry, cooking = entry.runtime_data.client, er.async_get(hass), "binary_sensor.kitchen_cooking"
    id = next(one.id for one in entry.runtime_data.data.room("kitchen").activities if one.name == "Cooking")
    registry.async_update_entity(cooking, name="Supper")

    def left(word):
        return [entity_id for entity_id in registry.entities if word in entity_id]

    await client.post("hide", {"id": id, "hidden": True})
    await eventually(lambda: not left("cooking") and not hass.states.get(cooking), "its entities to go")
    await client.post("hide", {"id": id, "hidden": False})
    assert "Supper" in (await wait_for_state(hass, cooking, "off")).name
    await eventually(lambda: len(left("cooking")) == 3, "its totals too")

    await client.post("forget", {"room": "kitchen", "start": None, "end": None, "names": True})
    await eventually(lambda: not any(map(left, ("cooking", "washing", "sink"))), "the names to go")
    assert hass.states.get("sensor.kitchen_activity")


async def test_diagnostics_hold_no_secrets(hass, entry, relay):
    plan = {"caregiver": ["notify.mobile_app_someone"], "heartbeat": f"{relay.url}/ping-0042", "urgent_minutes": 7}
    hass.config_entries.async_update_entry(entry, options={"notifications": plan})
    device = {"id": "a1", "bridge": "attic", "driver": "sensor-logger", "address": "serial-0042"}
    await entry.runtime_data.client.change_settings({"devices": [device | {"options": {"token": "hunter2"}}]})

    report = await async_get_config_entry_diagnostics(hass, entry)

    assert report["settings"]["devices"][0]["driver"] == "sensor-logger"
    assert report["snapshot"]["rooms"][0]["activities"]
    assert report["notifications"]["urgent_minutes"] == 7
    assert json.loads(json_bytes(report))["engine"]["version"]
    for secret in (entry.data["token"], "hunter2", "serial-0042", "ping-0042", "someone"):
        assert secret not in str(report)
    relay.cut()
    assert (await async_get_config_entry_diagnostics(hass, entry))["error"] == "cannot_connect"
