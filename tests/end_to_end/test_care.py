"""A real `hass` and a real engine, from a forgotten hob to the caregiver's phone."""

from datetime import UTC, datetime

from scripts.rig.processes import until
from tests.end_to_end.sensors import report
from tests.integration.kitchen import COOKING, HOB, MOTION, QUIET
from tests.integration.phones import PushService, button

ALERT = "binary_sensor.kitchen_stove_left_on"
FORGOTTEN = COOKING | {MOTION: "off"}


async def configure(hass, part, entered):
    (entry,) = await hass.request("GET", "config/config_entries/entry?domain=activity_discovery")
    path = "config/config_entries/options/flow"
    flow = await hass.request("POST", path, {"handler": entry["entry_id"]})
    await hass.request("POST", f"{path}/{flow['flow_id']}", {"next_step_id": part})
    assert (await hass.request("POST", f"{path}/{flow['flow_id']}", entered))["type"] == "create_entry"


async def set_up(hass, engine, phones):
    await hass.request("POST", "mobile_app/registrations", phones.registration("near"))
    await until(lambda: has_phone(hass), "the phone's action")
    await report(hass, QUIET)
    forms = {
        "user": engine.connection,
        "rooms": {"rooms": ["kitchen"]},
        "entities": {"entities": [MOTION, HOB]},
        "roles": {"stove": [HOB]},
        "notifications": {"caregiver": ["notify.mobile_app_near"]},
    }
    await hass.set_up_integration(forms)
    await hass.wait_for_state(ALERT, "off")


async def test_a_forgotten_hob_reaches_the_caregiver_though_both_sides_restart(install, engine):
    hass = install({"mobile_app": None})

    async with PushService().open() as phones:
        async with hass.started():
            phones.is_down = True  # So that the notification is still owed when everything stops.
            async with engine.serving():
                await set_up(hass, engine, phones)
                await report(hass, COOKING)
                await report(hass, FORGOTTEN)
                await configure(hass, "limits", {"stove_minutes": 0.05})
            async with engine.serving():
                since = (await hass.wait_for_state(ALERT, "on"))["attributes"]["since"]
        stopped, phones.is_down = datetime.now(UTC), False

        async with hass.started():
            await report(hass, FORGOTTEN)
            push = await phones.push("near", 1)
            assert (push["title"], phones.sounds("near")) == ("Kitchen: Stove left on", ["critical"])
            await hass.wait_for_state("binary_sensor.activity_discovery_engine_unreachable", "unavailable")

            async with engine.serving():
                await hass.wait_for_state("binary_sensor.activity_discovery_engine_unreachable", "off")
                alert = await hass.wait_for_state(ALERT, "on")
                assert alert["attributes"]["since"] == since
                assert datetime.fromisoformat(since) < stopped

                await hass.request("POST", "events/mobile_app_notification_action", button(push, "I'm on it"))
                await until(lambda: is_last(phones, "Acknowledged by Demo."), "the acknowledgement")
                await report(hass, QUIET)
                await hass.wait_for_state(ALERT, "off")
                await until(lambda: is_last(phones, "clear_notification"), "the notification to be cleared")

    assert phones.sounds("near").count("critical") == 1
    assert len({push["data"]["tag"] for push in phones.pushes["near"]}) == 1


async def has_phone(hass):
    return any("mobile_app_near" in domain["services"] for domain in await hass.request("GET", "services"))


async def is_last(phones, message):
    return phones.pushes["near"][-1]["message"].startswith(message)
