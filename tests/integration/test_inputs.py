"""Inputs are followed through the registries, and the engine never hears its own echo."""

import asyncio

import pytest
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.activity_discovery.asking import asker
from custom_components.activity_discovery.inputs import echoes, upkeep
from custom_components.activity_discovery.inputs.choice import meters_of
from scripts.rig.processes import until
from tests.integration.helpers import eventually, repairs, set_states, wait_for_state
from tests.integration.kitchen import HOB, MOTION, TAP

PLUG = "switch.hob"


@pytest.fixture(autouse=True)
def _brisk(monkeypatch):
    monkeypatch.setattr(upkeep, "SETTLE_SECONDS", 0.01)
    monkeypatch.setattr(echoes, "LAG_SECONDS", 0.2)


def add_device(hass, classes):
    (owner := MockConfigEntry(domain="test")).add_to_hass(hass)
    device = dr.async_get(hass).async_get_or_create(config_entry_id=owner.entry_id, identifiers={("test", "plug")})
    for entity_id, device_class in classes.items():
        domain, name = entity_id.split(".")
        details = {"suggested_object_id": name, "device_id": device.id, "original_device_class": device_class}
        er.async_get(hass).async_get_or_create(domain, "test", name, config_entry=owner, **details)


async def rooms_become(entry, expected):
    async def agree():
        return {one["id"]: one["room"] for one in (await entry.runtime_data.client.settings())["entities"]} == expected

    await until(agree, f"the inputs to be {expected}")


async def test_renames_and_moves_are_followed_and_what_was_taught_is_kept(hass, entry):
    entities, areas = er.async_get(hass), ar.async_get(hass)
    stove = "sensor.stove_power"
    entities.async_update_entity(HOB, new_entity_id=stove)
    areas.async_update("kitchen", name="Galley")
    await rooms_become(entry, dict.fromkeys((MOTION, stove, TAP), "kitchen"))
    await eventually(lambda: entry.runtime_data.data.room("kitchen").name == "Galley", "the room's new name")

    extension = areas.async_create("Extension").id
    for entity_id in (MOTION, stove, TAP):
        entities.async_update_entity(entity_id, area_id=extension)
    await rooms_become(entry, dict.fromkeys((MOTION, stove, TAP), extension))
    set_states(hass, {MOTION: "on"})
    hass.states.async_set(stove, "1400")

    def activity():
        room = entry.runtime_data.data.room(extension)
        return room and room.name_of(room.now.activity)

    await eventually(lambda: activity() == "Cooking", "cooking, as it was taught under the old names")
    await wait_for_state(hass, "binary_sensor.kitchen_cooking", "on")

    entities.async_update_entity(TAP, area_id=areas.async_create("Bathroom").id)
    await rooms_become(entry, dict.fromkeys((MOTION, stove), extension))
    assert repairs(hass) == ["input_moved"]


async def test_a_plug_that_an_activity_switches_on_does_not_keep_it_on(hass, entry):
    add_device(hass, {PLUG: None, HOB: "power"})
    hass.states.async_set(PLUG, "off")

    async def turn_on(call):
        hass.states.async_set(PLUG, "on")  # As a polled device does: later, and in a context of its own.

    hass.services.async_register("switch", "turn_on", turn_on)
    rule = {
        "triggers": {"trigger": "state", "entity_id": "binary_sensor.kitchen_washing_up", "to": "on"},
        "actions": {"action": "switch.turn_on", "target": {"entity_id": PLUG}},
    }
    await async_setup_component(hass, "automation", {"automation": rule})

    async def seen(word):
        return word in (await entry.runtime_data.client.request("GET", "questions/now?room=kitchen", dict))["summary"]

    set_states(hass, {MOTION: "on", TAP: "on"})
    await wait_for_state(hass, PLUG, "on")
    set_states(hass, {HOB: "1400"})
    await hass.config_entries.async_reload(entry.entry_id)  # Who switched it on must not be forgotten.
    await asyncio.sleep(2)  # Long enough for the hob to be mentioned, had it been sent.
    await until(lambda: seen("tap"), "the tap to be mentioned")
    assert not await seen("hob")

    hass.states.async_set(PLUG, "off")
    await hass.async_block_till_done()
    await hass.services.async_call("switch", "turn_on", {"entity_id": PLUG}, blocking=True)
    await until(lambda: seen("hob"), "what a person switched on to count")


async def test_each_outlet_of_a_strip_has_its_own_meter(hass):
    outlets = {f"switch.strip_{name}": None for name in ("lamp", "kettle")}
    add_device(hass, outlets | {f"sensor.strip_{name}_power": "power" for name in ("lamp", "kettle")})
    assert meters_of(hass, "switch.strip_lamp") == ["sensor.strip_lamp_power"]


async def test_the_phone_is_asked_seldom_and_only_a_tap_is_an_answer(hass, entry, monkeypatch):
    monkeypatch.setattr(asker, "_HOURS", range(24))
    pushes = []
    hass.services.async_register("notify", "mobile_app_phone", lambda call: pushes.append(call.data))
    client = entry.runtime_data.client
    desk = {"id": "binary_sensor.desk_motion", "room": "office", "device_class": "motion"}
    own = {"id": "binary_sensor.kitchen_cooking", "room": "office"}
    await client.change_settings({"rooms": [{"id": "office", "name": "Office"}], "entities": [desk, own]})
    await rooms_become(entry, {desk["id"]: "office"})  # The engine's own entities are never inputs.
    hass.states.async_set(desk["id"], "on")
    await wait_for_state(hass, "sensor.office_activity", "unfamiliar")
    look = asker.Asker(hass, entry)._async_look

    for _ in range(3):
        await look(None)
    assert not pushes, "it is off until the user picks a phone"

    hass.config_entries.async_update_entry(
        entry, options={"questions": {"phone": "notify.mobile_app_phone", "per_day": 3}}
    )
    for _ in range(3):
        await look(None)
    (push,) = pushes
    assert (push["title"], push["message"][:8], push["message"][-13:]) == (
        "What are you doing now?",
        "Office, ",
        ": desk motion",
    )
    assert not entry.runtime_data.data.room("office").activities

    button = push["data"]["actions"][0]
    hass.bus.async_fire("mobile_app_notification_action", {"action": button["action"]})
    (activity,) = await eventually(lambda: entry.runtime_data.data.room("office").activities, "the answer")
    assert activity.name == button["title"]
