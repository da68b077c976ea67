from homeassistant.const import EntityCategory
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.activity_discovery.care.plan import plan_of
from custom_components.activity_discovery.delivery import SIDEBAR
from scripts.rig.processes import until
from tests.integration.family import NEAR, SMS
from tests.integration.helpers import add_entry, wait_for_state
from tests.integration.kitchen import HOB, MOTION, TAP
from tests.integration.test_flows import config_flow, options_flow, register

BATHROOM, BATTERY, IRON = "binary_sensor.bathroom_motion", "sensor.bathroom_battery", "sensor.iron_power"


def add_sensors(hass):
    """A bathroom, which is not learned from, and an iron that is in no room."""
    (owner := MockConfigEntry()).add_to_hass(hass)
    device = dr.async_get(hass).async_get_or_create(config_entry_id=owner.entry_id, identifiers={("test", "1")})
    register(hass, BATHROOM, "Bath*room", "motion", device_id=device.id, original_name="One")
    register(
        hass,
        BATTERY,
        "Bath*room",
        "battery",
        device_id=device.id,
        original_name="One",
        entity_category=EntityCategory.DIAGNOSTIC,
    )
    hass.states.async_set(BATHROOM, "off", {"device_class": "motion"})
    hass.states.async_set(BATTERY, "80", {"device_class": "battery", "unit_of_measurement": "%"})
    hass.states.async_set(IRON, "0", {"device_class": "power", "unit_of_measurement": "W"})


async def test_set_up_proposes_roles_shows_coverage_and_makes_entities_for_what_is_covered(
    hass, kitchen, family, new_engine
):
    add_sensors(hass)
    flow = await config_flow(hass)
    await flow.submit(**new_engine.connection)
    await flow.submit(rooms=["kitchen"])
    await flow.submit(entities=[MOTION])
    while flow.result["step_id"] != "roles":
        await flow.submit()

    proposed = {role: flow.prefilled(role) for role in ("stove", "tap", "appliance", "people")}
    assert proposed == {"stove": [HOB], "tap": [TAP], "appliance": [IRON], "people": [MOTION, BATHROOM]}
    assert (await flow.submit(**proposed | {"tap": []}))["step_id"] == "sensor"
    result = await flow.submit(name="Iron", room="kitchen", minutes=15)
    covered, uncovered = result["description_placeholders"]["coverage"].split("### Not covered")
    assert "**Kitchen: Stove left on**" in covered
    assert r"**Bath\*room: Long stay**" in covered
    assert "**Tap left running**. Needs a flow sensor" in uncovered

    await flow.submit(back=True)
    await flow.submit(**proposed | {"tap": []})
    assert flow.result["step_id"] == "coverage"
    await flow.submit()
    assert flow.prefilled("caregiver") == [SIDEBAR]
    assert {NEAR, SMS, SIDEBAR} <= flow.choices("caregiver").keys()
    entry = (await flow.submit(caregiver=[NEAR]))["result"]

    assert plan_of(entry).caregiver == [NEAR]
    await wait_for_state(hass, "binary_sensor.kitchen_iron_left_on", "off", friendly_name="Kitchen Iron left on")
    await wait_for_state(hass, "binary_sensor.bath_room_long_stay", "off")
    assert not [entity_id for entity_id in er.async_get(hass).entities if "tap_left" in entity_id]
    hass.states.async_set(BATTERY, "3", {"device_class": "battery"})
    await wait_for_state(hass, "binary_sensor.activity_discovery_battery_low")

    flow = await options_flow(hass, entry, "roles")
    assert (flow.prefilled("stove"), flow._field("tap")[0].description) == ([HOB], None)
    await flow.submit(appliance=[IRON], people=[BATHROOM], adjust=True)
    assert (flow.prefilled("name"), flow.prefilled("minutes")) == ("Iron", 15)
    await flow.submit(name="Iron", room="kitchen", above=20)
    await flow.submit(room="bath_room")
    await flow.submit()
    iron, bathroom = (await entry.runtime_data.client.settings())["care"]["sensors"]
    assert (iron["minutes"], iron["above"], bathroom["battery"]) == (None, 20, BATTERY)
    assert plan_of(entry).caregiver == [NEAR]


async def test_limits_and_notifications_are_checked_before_they_are_saved(hass, kitchen, family, new_engine):
    entry = await add_entry(hass, new_engine.connection)
    before = (await entry.runtime_data.client.settings())["care"]["limits"]
    flow = await options_flow(hass, entry, "limits")
    assert set(map(str, flow.result["data_schema"].schema)) == before.keys()
    for mistake in ({"stove_minutes": 0}, {"night_ends": "23:00:00"}):
        assert (await flow.submit(**mistake))["errors"] == {"base": "refused"}
    await flow.submit(stove_minutes=5, out_hours=0, night_ends="07:30")
    after = (await entry.runtime_data.client.settings())["care"]["limits"]
    assert after == before | {"stove_minutes": 5, "out_hours": None, "night_ends": "07:30:00"}

    hass.states.async_set("media_player.radio", "idle")
    family.plan(entry, caregiver=["notify.mobile_app_old"])
    flow = await options_flow(hass, entry, "notifications")
    assert "notify.mobile_app_old" in flow.choices("caregiver")
    for mistake, error in [
        ({"second": [SMS]}, "caregiver_needed"),
        ({"summary_at": "00:00:00"}, "caregiver_needed"),
        ({"home": ["media_player.radio"]}, "voice_needed"),
        ({"quiet_from": "22:00:00"}, "both_quiet_times"),
        ({"heartbeat": f"{family.service.url}/wrong"}, "heartbeat_failed"),
        ({"heartbeat": "my heartbeat"}, "heartbeat_failed"),
    ]:
        assert (await flow.submit(**mistake))["errors"] == {"base": error}
    await flow.submit(caregiver=[NEAR], summary_at="20:00", urgent_minutes=5, heartbeat=f"{family.service.url}/beat")
    assert (plan_of(entry).summary_at.hour, plan_of(entry).urgent_minutes) == (20, 5)


async def test_a_thermal_array_is_offered_and_watches_only_what_is_ticked(hass, kitchen, new_engine):
    entry = await add_entry(hass, new_engine.connection)
    async with new_engine.fed_by("simulate"):
        await until(lambda: entry.runtime_data.care.propose_roles([]), "the array to be enrolled")

    flow = await options_flow(hass, entry, "roles")
    (stove,) = (value for value, label in flow.choices("devices").items() if label.endswith("for the stove"))
    await flow.submit(devices=[stove])
    await flow.submit()

    await wait_for_state(hass, "binary_sensor.kitchen_stove_left_on")
    assert not hass.states.get("binary_sensor.kitchen_fridge_left_open")
    assert (await options_flow(hass, entry, "roles")).prefilled("devices") == [stove]
