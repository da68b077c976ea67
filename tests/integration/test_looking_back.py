from datetime import timedelta

from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_component import async_update_entity
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.activity_discovery.event import EPISODE_EVENT
from tests.integration.family import described
from tests.integration.helpers import act, at_rest, eventually, set_states, wait_for_state
from tests.integration.kitchen import COOKING, WASHING_UP

CALENDAR = "calendar.kitchen_episodes"
LAST_SEEN, TODAY = "sensor.kitchen_cooking_last_seen", "sensor.kitchen_cooking_today"


async def test_an_episode_shows_in_the_calendar_the_logbook_and_the_totals(hass, entry, clock):
    registry, ended, began = er.async_get(hass), async_capture_events(hass, EPISODE_EVENT), dt_util.utcnow()
    for entity_id in (LAST_SEEN, TODAY):
        assert registry.async_get(entity_id).disabled_by is er.RegistryEntryDisabler.INTEGRATION
        registry.async_update_entity(entity_id, disabled_by=None)
    await hass.config_entries.async_reload(entry.entry_id)
    await wait_for_state(hass, LAST_SEEN, "unknown")
    await wait_for_state(hass, "sensor.kitchen_activity", "empty")
    await at_rest(hass, entry)

    set_states(hass, COOKING)
    await wait_for_state(hass, CALENDAR, "on", message="Cooking")
    set_states(hass, WASHING_UP)
    await wait_for_state(hass, CALENDAR, "on", message="Washing up")

    span = {"entity_id": CALENDAR, "start_date_time": began, "duration": timedelta(hours=1)}
    found = await hass.services.async_call("calendar", "get_events", span, blocking=True, return_response=True)
    assert [event["summary"] for event in found[CALENDAR]["events"]] == ["Cooking", "Washing up"]
    await eventually(lambda: ended, "the end")
    start, end = (dt_util.parse_datetime(found[CALENDAR]["events"][0][edge]) for edge in ("start", "end"))
    message = f"ended after {max(1, round((end - start).total_seconds() / 60))} min"
    assert described(hass, ended) == [{"name": "Cooking", "message": message, "entity_id": "event.kitchen_episode"}]

    await async_update_entity(hass, LAST_SEEN)
    assert dt_util.parse_datetime(hass.states.get(LAST_SEEN).state) == end.replace(microsecond=0)

    await act(hass, "rename", entity_id="binary_sensor.kitchen_cooking", name="Frying")
    await wait_for_state(hass, TODAY, friendly_name="Kitchen Frying today")
    await hass.config.async_set_time_zone("Europe/Berlin")
    await clock.set("2099-03-29T12:00+02:00")  # The clocks went forward that night.
    await async_update_entity(hass, TODAY)
    await wait_for_state(hass, TODAY, "0.0", last_reset="2099-03-29T00:00:00+01:00")
