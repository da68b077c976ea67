import pytest
from aiohttp import web
from homeassistant.auth.const import GROUP_ID_ADMIN, GROUP_ID_USER
from homeassistant.config_entries import ConfigEntryState
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import issue_registry as ir
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.activity_discovery import coordinator
from scripts.rig.processes import LOOPBACK, free_port, until
from tests.integration.helpers import (
    GRANULARITY,
    LAST_SIGN,
    UNREACHABLE,
    act,
    add_entry,
    at_rest,
    eventually,
    repairs,
    set_states,
    set_up,
    wait_for_state,
)
from tests.integration.kitchen import COOKING

ACTIVITY, COOKING_SENSOR = "sensor.kitchen_activity", "binary_sensor.kitchen_cooking"


@pytest.fixture
def other_release(stack):
    """Stands in for an engine of another release, which the real one cannot be."""

    async def start(protocols, messages=()):
        async def stream(request):
            socket = web.WebSocketResponse()
            await socket.prepare(request)
            for message in messages:
                await socket.send_json(message)
            async for _ in socket:
                pass
            return socket

        def giving(body, status=200):
            async def reply(_):
                return web.json_response(body, status=status)

            return reply

        settings = {"tier": "existing", "granularity": 0.3, "rooms": [], "entities": [], "devices": []}
        settings["care"] = {"sensors": []}
        app = web.Application()
        app.router.add_get("/api/info", giving({"home": "h", "version": "9.0", "protocols": protocols}))
        app.router.add_route("*", "/api/settings", giving(settings))
        app.router.add_get("/api/stream", stream)
        app.router.add_post("/api/answers/now", giving({"error": "the disk is full"}, 500))
        runner, port = web.AppRunner(app, shutdown_timeout=0.1), free_port()
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, LOOPBACK, port).start()
        return {"url": f"http://{LOOPBACK}:{port}", "token": "any"}

    return start


async def test_a_brief_dropout_changes_nothing(hass, entry, engine, relay):
    await at_rest(hass, entry)
    set_states(hass, COOKING)
    await wait_for_state(hass, ACTIVITY, "Cooking", zone="Stove")
    await at_rest(hass, entry)
    changes = async_capture_events(hass, "state_changed")

    relay.cut()
    await coordinator.client_for(hass, engine.connection).change_settings({"granularity": 0.4})
    await eventually(lambda: relay.refused > 1, "attempts to connect")
    relay.mend()
    await wait_for_state(hass, GRANULARITY, "0.4")

    assert not [change for change in changes if "kitchen" in change.data["entity_id"]]


@pytest.mark.usefixtures("no_grace")
async def test_a_restarted_engine_is_caught_up_with_and_starts_no_episode(hass, kitchen, stopped_engine, caplog):
    trigger = {"trigger": "event.received", "target": {"entity_id": "event.kitchen_episode"}}
    automation = {
        "triggers": trigger | {"options": {"event_type": ["started"]}},
        "actions": {"event": "fired"},
    }
    await async_setup_component(hass, "automation", {"automation": automation})
    fired = async_capture_events(hass, "fired")

    async with stopped_engine.serving():
        entry = await add_entry(hass, stopped_engine.connection)
        await wait_for_state(hass, ACTIVITY, "empty")
        await at_rest(hass, entry)
        set_states(hass, COOKING)
        await eventually(lambda: fired, "the automation to fire")
    await wait_for_state(hass, ACTIVITY, "unavailable")
    assert hass.states.get(COOKING_SENSOR).state == hass.states.get(GRANULARITY).state == "unavailable"

    async with stopped_engine.serving():
        await wait_for_state(hass, COOKING_SENSOR, "on")
        await hass.async_block_till_done()
        assert len(fired) == 1
        assert caplog.text.count("Error fetching Activity Discovery data") == 1
        assert await hass.config_entries.async_unload(entry.entry_id)


def outage_reason(hass, entry):
    """The entry loads all the same, to report it."""
    assert entry.state is ConfigEntryState.LOADED
    state = hass.states.get(UNREACHABLE)
    assert state.state == "on"
    assert hass.states.get(GRANULARITY).state == "unavailable"
    return state.attributes["reason"]


@pytest.mark.parametrize(("minutes", "states"), [(2, ["off"]), (3, ["on", "off"])])
async def test_an_engine_that_starts_later_is_reported_only_if_it_is_late(hass, engine, relay, clock, minutes, states):
    home = (await coordinator.client_for(hass, engine.connection).info()).home
    relay.cut()
    await set_up(hass, engine.connection | {"url": relay.url}, home)
    assert hass.states.get(UNREACHABLE).state == "unavailable"
    changes = async_capture_events(hass, "state_changed")

    await clock.pass_on(minutes=minutes)
    refused = relay.refused
    await eventually(lambda: relay.refused > refused + 2, "more attempts")
    relay.mend()
    await wait_for_state(hass, UNREACHABLE, "off")
    await wait_for_state(hass, COOKING_SENSOR)
    await eventually(lambda: hass.states.get(LAST_SIGN).state != "unavailable", "the day's summary")
    assert [one.data["new_state"].state for one in changes if one.data["entity_id"] == UNREACHABLE] == states


async def test_the_engine_follows_the_homes_clock_and_language(hass, entry):
    await hass.config.async_update(time_zone="Australia/Lord_Howe", language="de")

    async def has_followed():
        settings = await entry.runtime_data.client.settings()
        return (settings["time_zone"], settings["language"]) == ("Australia/Lord_Howe", "de")

    await until(has_followed, "the time zone and the language")

    hass.config.time_zone = "Newer/Than_The_Engine"
    await hass.config_entries.async_reload(entry.entry_id)
    assert hass.states.get(UNREACHABLE).state == "off"


async def test_the_engine_knows_who_the_administrators_are(hass, hass_owner_user, hass_read_only_user, entry):
    async def knows(*users):
        return (await entry.runtime_data.client.settings())["administrators"] == sorted(user.id for user in users)

    hass.config.time_zone = "Newer/Than_The_Engine"
    other = await hass.auth.async_create_user("Other", group_ids=[GROUP_ID_ADMIN])
    await until(lambda: knows(hass_owner_user, other), "the new administrator")
    await hass.auth.async_update_user(other, group_ids=[GROUP_ID_USER])
    await until(lambda: knows(hass_owner_user), "the former one to go")


async def test_an_input_that_another_client_adds_is_forwarded(hass, entry, engine):
    hass.states.async_set("binary_sensor.hall_motion", "on")
    motion = {"id": "binary_sensor.hall_motion", "room": "hall", "device_class": "motion"}
    await coordinator.client_for(hass, engine.connection).change_settings({"entities": [motion]})

    await wait_for_state(hass, "binary_sensor.hall_occupancy", "on")


@pytest.mark.usefixtures("no_grace")
async def test_a_new_token_is_asked_for_and_used(hass, kitchen, stopped_engine):
    async with stopped_engine.serving():
        entry = await add_entry(hass, stopped_engine.connection)
    (stopped_engine.folder / "token").unlink()

    async with stopped_engine.serving():
        (flow,) = await eventually(hass.config_entries.flow.async_progress, "reauthentication")
        assert hass.states.get(UNREACHABLE).state == "on"
        result = await hass.config_entries.flow.async_configure(flow["flow_id"], {"token": "wrong"})
        assert result["errors"] == {"base": "invalid_auth"}

        token = stopped_engine.connection["token"]
        result = await hass.config_entries.flow.async_configure(flow["flow_id"], {"token": token})
        assert result["reason"] == "reauth_successful"
        await wait_for_state(hass, GRANULARITY, "0.3")
        assert await hass.config_entries.async_unload(entry.entry_id)


@pytest.mark.parametrize(("protocols", "advice"), [([0], "update_engine"), ([2, 3], "update_integration")])
async def test_the_older_side_is_named(hass, other_release, protocols, advice):
    entry = await set_up(hass, await other_release(protocols), "h")

    assert "version 9.0" in outage_reason(hass, entry)
    assert repairs(hass) == [advice]

    await hass.config_entries.async_remove(entry.entry_id)
    assert not ir.async_get(hass).issues


async def test_what_a_newer_engine_adds_is_passed_over(hass, other_release):
    now = {"status": "empty", "activity": None, "zone": None, "on": [], "mood": "calm"}
    room = {"id": "den", "name": "Den", "zones": [], "activities": [], "now": now, "floor": 2}
    messages = [
        {"type": "snapshot", "granularity": 0.3, "questions": 0, "rooms": [room], "alerts": []},
        {"type": "forecast"},
        {"type": "now", "room": "den", "now": now | {"status": "asleep"}},
    ]
    entry = await set_up(hass, await other_release([1, 2], messages), "h")

    state = await wait_for_state(hass, "sensor.den_activity", "asleep")
    assert "asleep" in state.attributes["options"]
    assert await hass.config_entries.async_unload(entry.entry_id)


async def test_a_failure_in_the_engine_is_passed_on_with_its_cause(hass, other_release):
    await set_up(
        hass, await other_release([1], [{"type": "snapshot", "granularity": 0.3, "questions": 0, "rooms": []}]), "h"
    )

    with pytest.raises(HomeAssistantError, match="the disk is full"):
        await act(hass, "answer_now", room="den", activity="Reading")


async def test_an_unreadable_snapshot_is_reported(hass, other_release):
    entry = await set_up(hass, await other_release([1], [{"type": "snapshot"}]), "h")

    assert "not what an Activity Discovery engine gives" in outage_reason(hass, entry)
