"""An unreachable engine is the alert that needs no engine, so it drives these. test_alerts.py has the others."""

import pytest
from homeassistant.components import persistent_notification
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers import issue_registry as ir
from pytest_homeassistant_custom_component.common import async_mock_service

from custom_components.activity_discovery.const import DOMAIN
from custom_components.activity_discovery.delivery import SIDEBAR
from scripts.rig.processes import LOOPBACK, free_port
from tests.integration.family import FAR, NEAR, SMS, press
from tests.integration.helpers import UNREACHABLE, act, eventually, set_up, wait_for_state

TEST = "button.activity_discovery_test_notifications"


@pytest.fixture
def lose_engine(hass, family, clock):
    async def lose(at="2027-01-04T12:00Z", zone="UTC", **plan):
        await hass.config.async_set_time_zone(zone)
        await clock.set(at)
        entry = await set_up(hass, {"url": f"http://{LOOPBACK}:{free_port()}", "token": "any"}, "home")
        family.plan(entry, **plan)
        return entry

    return lose


def sidebar(hass):
    return persistent_notification._async_get_or_create_notifications(hass)


async def test_a_restarting_engine_is_waited_for_and_then_each_contact_is_told_once(hass, lose_engine, family, clock):
    entry = await lose_engine(caregiver=[NEAR], second=[FAR, SMS])
    await clock.pass_on(minutes=2)
    assert family.sounds("near") == []

    await clock.pass_on(minutes=1)
    push = await family.push("near", 1)
    assert push["title"] == "Engine unreachable"
    assert push["message"].startswith("The home has not been watched since 12:00")
    assert "Check that the app or container is running" in push["message"]

    await clock.pass_on(minutes=119)
    await hass.config_entries.async_reload(entry.entry_id)
    assert (family.sounds("far"), family.texts) == ([], [])
    await clock.pass_on(minutes=1)
    await family.push("far", 1)
    await clock.pass_on(days=1)

    await family.press(await family.push("far", 1), "I'm on it")
    update = await family.push("near", 2)
    assert update["message"].startswith("Acknowledged by Mock User. The home has not")
    assert update["data"]["tag"] == push["data"]["tag"]
    await eventually(lambda: len(family.texts) == 2, "a second text")
    assert (family.sounds("near"), family.texts) == (["normal", "passive"], [push["message"], update["message"]])


async def test_an_acknowledgement_outlasts_a_restart_and_spares_the_second_contact(hass, lose_engine, family, clock):
    entry = await lose_engine(caregiver=[NEAR], second=[FAR])
    await clock.pass_on(minutes=3)
    await family.push("near", 1)
    await press(hass, "button.activity_discovery_acknowledge_alerts")
    assert (await family.push("near", 2))["message"].startswith("Acknowledged. ")

    await hass.config_entries.async_reload(entry.entry_id)
    await clock.pass_on(hours=5)

    await wait_for_state(hass, UNREACHABLE, "on", acknowledged=True)
    assert (family.sounds("near"), family.sounds("far")) == (["normal", "passive"], [])


async def test_a_snooze_is_bounded_and_ends_in_a_new_notice_that_old_buttons_leave_alone(
    hass, lose_engine, family, clock
):
    entry = await lose_engine(caregiver=[NEAR, SMS])
    await clock.pass_on(minutes=3)
    first = await family.push("near", 1)
    with pytest.raises(ServiceValidationError, match="at most 1440 minutes"):
        await act(hass, "snooze", entity_id=UNREACHABLE, minutes=1441)

    await family.press(first, "Snooze 1 h")
    await family.push("near", 2)
    await eventually(lambda: family.texts[1:] == ["Snoozed until 13:03."], "the text")
    await hass.config_entries.async_reload(entry.entry_id)
    await clock.pass_on(minutes=59)
    assert hass.states.get(UNREACHABLE).state == "off"

    await clock.pass_on(minutes=1)
    await family.push("near", 3)
    await family.press(first, "I'm on it")
    assert not hass.states.get(UNREACHABLE).attributes["acknowledged"]
    assert family.sounds("near") == ["normal", "cleared", "normal"]


async def test_what_the_push_service_refuses_is_sent_again_and_holds_nobody_else_up(hass, lose_engine, family, clock):
    family.service.is_down = True
    entry = await lose_engine(caregiver=[NEAR, SMS])
    await clock.pass_on(minutes=3)
    await eventually(lambda: family.service.refused and family.texts, "the first attempts")
    await hass.config_entries.async_reload(entry.entry_id)
    await eventually(lambda: family.service.refused > 1, "an attempt after the restart")

    family.service.is_down = False
    await clock.pass_on(minutes=2)
    await family.push("near", 1)

    family.service.is_down, refused = True, family.service.refused
    await act(hass, "snooze", entity_id=UNREACHABLE, minutes=60)
    await eventually(lambda: family.service.refused > refused, "an attempt to clear")
    family.service.is_down = False
    await clock.pass_on(minutes=2)
    await family.push("near", 2)
    assert (family.sounds("near"), len(family.texts)) == (["normal", "cleared"], 2)


@pytest.mark.parametrize(
    ("zone", "lost", "morning"),
    [
        ("Europe/Berlin", "2027-03-27T22:30+01:00", "2027-03-28T07:00+02:00"),
        ("America/New_York", "2027-11-06T22:30-04:00", "2027-11-07T07:00-05:00"),
        ("Australia/Lord_Howe", "2027-04-03T22:30+11:00", "2027-04-04T07:00+10:30"),
    ],
)
async def test_quiet_hours_end_by_the_homes_clock_when_it_changes(lose_engine, family, clock, zone, lost, morning):
    await lose_engine(lost, zone, caregiver=[NEAR, SMS], second=[FAR], quiet_from="22:00:00", quiet_until="07:00:00")
    await clock.pass_on(minutes=3)
    assert "since 22:30" in (await family.push("near", 1))["message"]

    await clock.set(morning.replace("07:00", "06:58"))
    assert (family.sounds("near"), family.texts) == (["passive"], [])

    await clock.pass_on(minutes=2)
    await family.push("near", 2)
    await eventually(lambda: family.texts, "the text")
    assert (family.sounds("near"), family.sounds("far")) == (["passive", "normal"], [])


async def test_a_clock_that_is_set_back_holds_up_no_retry(lose_engine, family, clock):
    family.service.is_down = True
    await lose_engine(caregiver=[NEAR])
    await clock.pass_on(minutes=3)
    await eventually(lambda: family.service.refused, "the first attempt")

    await clock.jump(days=-1)
    family.service.is_down = False
    await clock.pass_on(minutes=2)
    await family.push("near", 1)


async def test_the_sidebar_is_filled_again_after_a_restart(hass, lose_engine, clock):
    entry = await lose_engine(caregiver=[SIDEBAR])
    await clock.pass_on(minutes=3)
    await eventually(lambda: sidebar(hass), "the notice")

    await hass.config_entries.async_unload(entry.entry_id)
    sidebar(hass).clear()
    await hass.config_entries.async_setup(entry.entry_id)
    await eventually(lambda: sidebar(hass), "the notice again")

    await act(hass, "snooze", entity_id=UNREACHABLE, minutes=5)
    await eventually(lambda: not sidebar(hass), "the notice to go")


async def test_damaged_memory_stops_no_alert_and_none_is_left_behind(hass, hass_storage, lose_engine, family, clock):
    entry = await lose_engine(caregiver=[NEAR])
    await hass.config_entries.async_unload(entry.entry_id)
    for key, saved in hass_storage.items():
        if key.startswith(DOMAIN):
            saved["data"] = dict.fromkeys(saved["data"], 7)

    await hass.config_entries.async_setup(entry.entry_id)
    await clock.pass_on(minutes=3)
    await family.push("near", 1)

    await hass.config_entries.async_remove(entry.entry_id)
    await hass.async_block_till_done()
    assert not [key for key in hass_storage if key.startswith(DOMAIN)]


async def test_the_test_button_reaches_every_kind_of_target_and_names_those_it_cannot(hass, lose_engine, family):
    entry = await lose_engine()
    with pytest.raises(ServiceValidationError, match="Nobody is set"):
        await press(hass, TEST)

    actions = [("assist_satellite", "announce"), ("tts", "speak"), ("notify", "send_message")]
    calls = [async_mock_service(hass, *action) for action in actions]
    for entity_id in ("assist_satellite.hall", "media_player.radio", "tts.voice", "notify.chat"):
        hass.states.async_set(entity_id, "idle")
    hass.states.async_set("media_player.unplugged", "unavailable")
    home = ["assist_satellite.hall", "media_player.radio", "media_player.unplugged"]
    family.plan(entry, home=home, voice="tts.voice", caregiver=[NEAR, "notify.chat"], second=["notify.mobile_app_old"])
    with pytest.raises(HomeAssistantError, match=r"did not reach media_player\.unplugged, notify\.mobile_app_old\."):
        await press(hass, TEST)

    assert [call.data["message"].endswith("Nothing is wrong.") for (call,) in calls] == [True] * 3
    assert family.sounds("near") == ["critical"]

    def issue():
        return ir.async_get(hass).async_get_issue(DOMAIN, f"{entry.entry_id}_targets")

    assert (await eventually(issue, "a repair")).translation_placeholders == {"targets": "notify.mobile_app_old"}
    family.plan(entry, caregiver=[NEAR])
    await eventually(lambda: not issue(), "the repair to go")


async def test_a_services_token_stays_out_of_the_log(hass, lose_engine, caplog):
    async def fail(_):
        raise OSError("Cannot post to https://chat.invalid/bot-hunter2/send")

    hass.services.async_register("notify", "chat", fail)
    await lose_engine(caregiver=["notify.chat"])
    with pytest.raises(HomeAssistantError, match="did not reach"):
        await press(hass, TEST)

    assert "Could not notify notify.chat: OSError" in caplog.text
    assert "hunter2" not in caplog.text
