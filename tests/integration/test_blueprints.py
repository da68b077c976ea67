"""Each blueprint, loaded from where the integration put it, and fired."""

from pathlib import Path

import pytest
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import (
    async_capture_events,
    async_fire_time_changed,
    async_mock_service,
)

from custom_components.activity_discovery.blueprint_copies import SOURCE, async_copy_blueprints
from custom_components.activity_discovery.const import DOMAIN

ALERT, COOKING, LAST_SEEN = "binary_sensor.stove_left_on", "binary_sensor.cooking", "sensor.breakfast_last_seen"
WHY = {"friendly_name": "Stove left on", "reason": "On since 18:02 {{ 1 + 1 }}."}


@pytest.fixture
def use(hass):
    async def use(name, **inputs):
        await async_setup_component(hass, DOMAIN, {})
        automation = {"use_blueprint": {"path": f"{DOMAIN}/{name}.yaml", "input": inputs}}
        await async_setup_component(hass, "automation", {"automation": automation})
        assert [state.state for state in hass.states.async_all("automation")] == ["on"]

    return use


async def go_through(hass, entity_id, *states):
    for state in states:
        hass.states.async_set(entity_id, state, WHY)
        await hass.async_block_till_done()


def test_none_goes_untested():
    assert {f"test_{path.stem}" for path in SOURCE.iterdir()} <= globals().keys()


async def test_edits_and_deletions_last(hass):
    await async_copy_blueprints(hass)
    folder = Path(hass.config.path("blueprints/automation", DOMAIN))
    (folder / "alert_notify.yaml").unlink()
    (folder / "activity_scene.yaml").write_text("mine")

    await async_copy_blueprints(hass)

    assert not (folder / "alert_notify.yaml").exists()
    assert (folder / "activity_scene.yaml").read_text() == "mine"


async def test_alert_notify(hass, use):
    await use("alert_notify", alerts=[ALERT], targets=["notify.chat"])
    sent = async_mock_service(hass, "notify", "send_message")

    await go_through(hass, ALERT, "off", "on", "off", "unavailable", "on")

    expected = {"entity_id": ["notify.chat"], "title": "Stove left on", "message": WHY["reason"]}
    assert [call.data for call in sent] == [expected] * 2


async def test_alert_switch_off(hass, use):
    await async_setup_component(hass, "homeassistant", {})
    told = [{"event": "told", "event_data": {"reason": "{{ reason }}"}}]
    await use("alert_switch_off", alert=ALERT, appliances=["switch.hob", "valve.gas"], afterwards=told)
    actions = [("switch", "turn_off"), ("valve", "close_valve"), ("switch", "turn_on"), ("valve", "open_valve")]
    calls, events = [async_mock_service(hass, *action) for action in actions], async_capture_events(hass, "told")

    await go_through(hass, ALERT, "off", "on", "off")

    assert [[call.data["entity_id"] for call in made] for made in calls] == [[["switch.hob"]], [["valve.gas"]], [], []]
    assert [event.data["reason"] for event in events] == [WHY["reason"]]


@pytest.mark.parametrize("afterwards", [{}, {"scene_after": "scene.dim"}])
async def test_activity_scene(hass, use, freezer, afterwards):
    await use("activity_scene", activity=COOKING, scene="scene.bright", **afterwards)
    scenes = async_mock_service(hass, "scene", "turn_on")

    await go_through(hass, COOKING, "off", "on", "unavailable", "on", "off")
    assert len(scenes) == 1
    freezer.tick(121)
    async_fire_time_changed(hass)
    await hass.async_block_till_done()

    assert [call.data["entity_id"] for call in scenes] == [["scene.bright"], *map(list, zip(afterwards.values()))]


@pytest.mark.parametrize(
    ("last_seen", "after", "away", "missed"),
    [
        ("2027-03-28T04:10+02:00", "04:00:00", "off", False),
        ("2027-03-28T03:50+02:00", "04:00:00", "off", True),
        ("2027-03-27T22:10+01:00", "22:00:00", "off", False),
        ("2027-03-27T21:50+01:00", "22:00:00", "off", True),
        ("unavailable", "04:00:00", "off", True),
        ("unknown", "04:00:00", "on", False),
    ],
)
async def test_activity_missed(hass, use, freezer, last_seen, after, away, missed):
    """On the morning after the clocks went forward."""
    await hass.config.async_set_time_zone("Europe/Berlin")
    freezer.move_to(dt_util.parse_datetime("2027-03-28T09:59+02:00"))
    hass.states.async_set(LAST_SEEN, last_seen)
    hass.states.async_set("switch.away", away)
    inputs = {"last_seen": LAST_SEEN, "after": after, "by": "10:00:00", "unless": ["switch.away"]}
    await use("activity_missed", missed=[{"event": "missed"}], **inputs)
    events = async_capture_events(hass, "missed")

    freezer.tick(61)
    async_fire_time_changed(hass)
    await hass.async_block_till_done()

    assert len(events) == missed
