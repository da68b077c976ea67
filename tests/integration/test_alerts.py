"""The engine's own alerts, on limits of a second or so."""

import re
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
import yaml
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.template import Template
from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.activity_discovery import coordinator
from custom_components.activity_discovery.care.escalation import MOST_REMINDERS
from custom_components.activity_discovery.care.journal import ALERT_EVENT
from custom_components.activity_discovery.care.models import CareChange
from scripts.rig.processes import until
from tests.integration.family import FAR, NEAR, SMS, TABLET, described, settle
from tests.integration.helpers import LAST_SIGN, Relay, act, add_entry, eventually, set_states, wait_for_state
from tests.integration.kitchen import COOKING, HOB, MOTION, QUIET

STOVE, AWAY = "binary_sensor.kitchen_stove_left_on", "switch.activity_discovery_away_mode"
VISITOR = "switch.activity_discovery_visitor_pause"
OFFLINE = "binary_sensor.kitchen_sensor_offline"
HOB_SENSOR = {"id": HOB, "room": "kitchen", "device_class": "power", "unit": "W", "role": "stove"}
(DASHBOARD,) = re.findall(r"```yaml\n(.*?)```", (Path(__file__).parents[2] / "docs/caregivers.md").read_text(), re.S)


@pytest.fixture
async def relay(new_engine, stack):
    return await stack.enter_async_context(Relay(new_engine.port).open())


@pytest.fixture
async def entry(hass, kitchen, family, new_engine, relay, no_grace):
    """A home in which nothing has been learned, and the hob is watched."""
    entry = await add_entry(hass, new_engine.connection | {"url": relay.url})
    assert hass.states.get(STOVE) is None
    await watch(entry, HOB_SENSOR)
    await wait_for_state(hass, STOVE, "off", device_class="problem", friendly_name="Kitchen Stove left on")
    return entry


async def watch(entry, *sensors):
    await entry.runtime_data.client.change_settings({"care": {"sensors": sensors, "limits": {"stove_minutes": 0.01}}})


async def forget_the_hob(hass):
    set_states(hass, COOKING)
    set_states(hass, {MOTION: "off"})
    return await wait_for_state(hass, STOVE, "on")


async def switch(hass, entity_id, state):
    await hass.services.async_call("switch", f"turn_{state}", {"entity_id": entity_id}, blocking=True)
    return await wait_for_state(hass, entity_id, state)


async def test_the_home_then_the_caregiver_then_the_second_contact_whatever_the_hour(hass, entry, family, clock):
    always_quiet = {"quiet_from": "00:00:00", "quiet_until": "23:59:59"}
    family.plan(entry, home=[TABLET], caregiver=[NEAR], second=[FAR, SMS], **always_quiet)
    events = async_capture_events(hass, ALERT_EVENT)
    await switch(hass, AWAY, "on")
    await switch(hass, VISITOR, "on")

    alert = await forget_the_hob(hass)
    prompt = await family.push("tablet", 1)
    assert prompt["message"] == "The stove is still on. Please go and check it."
    assert [action["title"] for action in prompt["data"]["actions"]] == ["Snooze 1 h"]
    assert family.sounds("near") == []

    await clock.pass_on(minutes=2)
    call = await family.push("near", 1)
    assert (call["message"], call["data"]["channel"]) == (alert.attributes["reason"], "alarm_stream")
    await clock.pass_on(minutes=9)
    assert family.sounds("far") == []
    await clock.pass_on(minutes=1)
    await family.push("far", 1)
    for _ in range(MOST_REMINDERS + 1):
        await clock.pass_on(minutes=10)
    assert (family.sounds("near"), len(family.texts)) == (["critical"] * (1 + MOST_REMINDERS), 1)

    await family.press(call, "I'm on it")
    await eventually(lambda: entry.runtime_data.data.care.alerts[0].acknowledged, "the engine to know")
    set_states(hass, QUIET)
    await eventually(lambda: family.texts[-1].startswith("Over since"), "the last text")
    await eventually(lambda: {family.sounds(one)[-1] for one in ("tablet", "near", "far")} == {"cleared"}, "clearing")
    assert family.sounds("tablet") == ["critical", "cleared"]

    entries = described(hass, events)
    assert {(one["name"], one["entity_id"]) for one in entries} == {("Kitchen: Stove left on", STOVE)}
    messages = [one["message"] for one in entries]
    assert messages[:2] == [f"came on. {call['message']}", f"was sent to {TABLET}"]
    assert messages[-2:] == ["was acknowledged", "is over"]


async def test_the_caregiver_is_spared_by_one_snooze_but_not_by_a_dead_speaker(hass, entry, family, relay):
    family.plan(entry, home=[TABLET], caregiver=[NEAR], prompt_minutes=60)
    await forget_the_hob(hass)
    await family.press(await family.push("tablet", 1), "Snooze 1 h")
    assert (await wait_for_state(hass, STOVE, "off")).attributes["snoozed_until"]
    await family.push("tablet", 2)
    assert (family.sounds("tablet"), family.sounds("near")) == (["critical", "cleared"], [])
    with pytest.raises(ServiceValidationError, match="at most 240 minutes"):
        await act(hass, "snooze", entity_id=STOVE, minutes=241)

    await act(hass, "snooze", entity_id=STOVE, minutes=0)
    await family.push("near", 1)
    set_states(hass, QUIET)
    await family.push("near", 2)

    family.plan(entry, home=["assist_satellite.unplugged"], caregiver=[NEAR], prompt_minutes=60)
    await forget_the_hob(hass)
    call = await family.push("near", 3)

    relay.cut()
    await wait_for_state(hass, "binary_sensor.activity_discovery_no_sign_of_life", "unavailable")
    await family.press(call, "Snooze 1 h")
    assert hass.states.get(STOVE).state == "on"
    await act(hass, "acknowledge", entity_id=STOVE)
    relay.mend()
    await wait_for_state(hass, "binary_sensor.activity_discovery_no_sign_of_life", "off")
    assert hass.states.get(STOVE).attributes["acknowledged"]

    await watch(entry)
    await eventually(lambda: not er.async_get(hass).async_get(STOVE), "the entity to go")
    await eventually(lambda: family.sounds("near")[-1] == "cleared", "clearing")
    await watch(entry, HOB_SENSOR)
    await wait_for_state(hass, STOVE, "on", "off")


async def stay_away_until(hass, entry, kind, **limits):
    await hass.config_entries.async_unload(entry.entry_id)
    client = coordinator.client_for(hass, entry.data)
    await client.change_settings({"care": {"sensors": [HOB_SENSOR], "limits": limits}})

    async def is_on():
        return any(one["on"] and one["kind"] == kind for one in (await client.request("GET", "care", dict))["alerts"])

    await until(is_on, f"the engine to raise {kind}")


async def test_sensors_that_were_lost_only_with_home_assistant_disturb_nobody(hass, entry, family, clock):
    family.plan(entry, caregiver=[NEAR])
    await wait_for_state(hass, "sensor.kitchen_activity", "empty")
    await stay_away_until(hass, entry, "sensor_offline", offline_minutes=0.01)
    events, changes = async_capture_events(hass, ALERT_EVENT), async_capture_events(hass, "state_changed")

    set_states(hass, {HOB: "unavailable"})  # Its integration is slow to start.
    await hass.config_entries.async_setup(entry.entry_id)
    await clock.pass_on(minutes=1)
    assert hass.states.get(OFFLINE).state == "unavailable"
    set_states(hass, QUIET)
    await wait_for_state(hass, OFFLINE, "off")
    await clock.pass_on(minutes=2)

    assert "on" not in [change.data["new_state"].state for change in changes if change.data["entity_id"] == OFFLINE]
    assert (events, family.sounds("near")) == ([], [])

    set_states(hass, {HOB: "unavailable"})
    await stay_away_until(hass, entry, "sensor_offline", offline_minutes=0.01)
    await hass.config_entries.async_setup(entry.entry_id)
    await clock.pass_on(minutes=2)
    assert (await family.push("near", 1))["title"] == "Kitchen: Sensor offline"


@pytest.mark.parametrize("hours", [-5, 5])
async def test_setting_the_clock_neither_repeats_nor_delays_a_call(hass, entry, family, clock, hours):
    family.plan(entry, caregiver=[NEAR], second=[FAR])
    await forget_the_hob(hass)
    await family.push("near", 1)

    await clock.jump(hours=hours)
    care = entry.runtime_data.data.care  # The engine's clock cannot be set from here, so this is what it would say.
    moved = [replace(one, since=one.since and one.since + timedelta(hours=hours)) for one in care.alerts]
    entry.runtime_data._apply(CareChange(replace(care, alerts=moved)))
    await clock.pass_on(minutes=8)
    assert (family.sounds("near"), family.sounds("far")) == (["critical"], [])

    await clock.pass_on(minutes=2)
    assert (family.sounds("near"), family.sounds("far")) == (["critical"] * 2, ["critical"])


async def test_a_pause_reaches_the_caregiver(hass, entry, family):
    family.plan(entry, home=[TABLET], caregiver=[NEAR])

    await entry.runtime_data.client.post("pause", {"room": "kitchen", "paused": True})
    push = await family.push("near", 1)
    assert (push["title"], "Kitchen" in push["message"]) == ("Monitoring paused", True)

    await entry.runtime_data.client.post("pause", {"room": "kitchen", "paused": False})
    await family.push("near", 2)
    assert (family.sounds("near"), family.sounds("tablet")) == (["normal", "cleared"], [])


async def test_the_summary_comes_once_a_day_and_the_heartbeat_only_while_the_home_is_watched(
    hass, entry, family, clock, relay
):
    await hass.config.async_set_time_zone("Europe/Berlin")
    await clock.set("2027-03-28T01:58+01:00")
    family.plan(entry, caregiver=[NEAR], summary_at="02:30:00", heartbeat=f"{family.service.url}/beat")
    await clock.pass_on(minutes=1)
    assert family.sounds("near") == []

    await clock.pass_on(minutes=1)  # Half past two is skipped.
    summary = await family.push("near", 1)
    assert summary["title"] == "Today at home"
    assert "no alerts" in summary["message"]
    await hass.config_entries.async_reload(entry.entry_id)

    await clock.set("2027-10-31T02:30+02:00")  # And here it comes twice.
    await family.push("near", 2)
    for time in ("02:10", "02:31"):
        await clock.set(f"2027-10-31T{time}+01:00")
    assert family.sounds("near") == ["normal", "normal"]

    await eventually(lambda: family.service.beats, "a heartbeat")
    relay.cut()
    await wait_for_state(hass, STOVE, "unavailable")
    await settle("keep_up")
    beats = family.service.beats
    await clock.pass_on(minutes=1)
    assert family.service.beats == beats


async def test_the_manuals_dashboard_works_for_a_caregiver_who_is_no_administrator(
    hass, entry, hass_ws_client, hass_admin_user
):
    await forget_the_hob(hass)
    await eventually(lambda: "stove" in str(hass.states.get(LAST_SIGN).attributes.get("today")), "the day's lines")
    hass_admin_user.groups = [await hass.auth.async_get_group("system-users")]
    hass_admin_user.invalidate_cache()
    assert not hass_admin_user.is_admin
    cards = yaml.safe_load(DASHBOARD)["views"][0]["cards"]
    socket = await hass_ws_client(hass)

    page = "".join(Template(card["content"], hass).async_render() for card in cards if card["type"] == "markdown")
    assert hass.states.get(STOVE).attributes["reason"] in page
    assert hass.states.get(LAST_SIGN).attributes["today"][0] in page
    assert all(map(hass.states.get, re.findall(r"\b\w+\.activity_discovery_\w+", DASHBOARD)))

    for domain, action, data in [
        ("button", "press", {"entity_id": "button.activity_discovery_acknowledge_alerts"}),
        ("switch", "turn_on", {"entity_id": AWAY}),
        ("activity_discovery", "pause_for_visitor", {"minutes": 30}),
    ]:
        await socket.send_json_auto_id(
            {"type": "call_service", "domain": domain, "service": action, "service_data": data}
        )
        assert (await socket.receive_json())["success"]
    await wait_for_state(hass, STOVE, acknowledged=True)
    assert (await wait_for_state(hass, VISITOR, "on")).attributes["until"]
    await switch(hass, VISITOR, "off")
    await switch(hass, AWAY, "off")
