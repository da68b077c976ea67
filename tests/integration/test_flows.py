import pytest
from homeassistant.const import EntityCategory
from homeassistant.data_entry_flow import InvalidData
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.service_info.hassio import HassioServiceInfo

from custom_components.activity_discovery.const import DOMAIN
from custom_components.activity_discovery.coordinator import client_for
from custom_components.activity_discovery.inputs.choice import is_private
from scripts.rig.processes import LOOPBACK, free_port, until
from tests.integration.helpers import wait_for_state
from tests.integration.kitchen import HOB, MOTION, TAP
from tests.integration.test_texts import TEXTS


class Flow:
    """A flow as the user meets it: one form after another."""

    def __init__(self, manager, result):
        self._manager, self.result = manager, result

    async def submit(self, **entered):
        self.result = await self._manager.async_configure(self.result["flow_id"], entered)
        if self.result["type"] == "form":
            self._check_texts()
        return self.result

    def _check_texts(self):
        texts = TEXTS["config" if self._manager is self._manager.hass.config_entries.flow else "options"]
        step = texts["step"][self.result["step_id"]]
        fields = {str(field) for field in self.result["data_schema"].schema if not str(field).endswith(" ")}
        assert fields <= step.get("data", {}).keys(), "every field has a label; a room's is its name and a space"
        for text in (
            step["title"],
            step.get("description", ""),
            *map(texts["error"].get, (self.result["errors"] or {}).values()),
        ):
            text.format_map(self.result["description_placeholders"])

    def _field(self, name):
        return next(item for item in self.result["data_schema"].schema.items() if item[0] == name)

    def prefilled(self, name):
        marker, _ = self._field(name)
        return marker.description["suggested_value"] if marker.description else marker.default()

    def choices(self, name):
        return {option["value"]: option["label"] for option in self._field(name)[1].config["options"]}


async def config_flow(hass, source="user", data=None, **context):
    manager = hass.config_entries.flow
    return Flow(manager, await manager.async_init(DOMAIN, context={"source": source, **context}, data=data))


async def options_flow(hass, entry, part):
    flow = Flow(hass.config_entries.options, await hass.config_entries.options.async_init(entry.entry_id))
    await flow.submit(next_step_id=part)
    return flow


async def announce(hass, port, token):
    config = {"host": LOOPBACK, "port": port, "token": token}
    return await config_flow(hass, "hassio", HassioServiceInfo(config, "Activity Discovery", DOMAIN, "uuid"))


def register(hass, entity_id, area, device_class, **details):
    domain, name = entity_id.split(".")
    registry = er.async_get(hass)
    registry.async_get_or_create(
        domain, "test", name, suggested_object_id=name, original_device_class=device_class, **details
    )
    registry.async_update_entity(entity_id, area_id=ar.async_get(hass).async_get_or_create(area).id)


async def test_set_up_suggests_rooms_and_entities_and_leaves_the_settings_with_the_engine(hass, kitchen, new_engine):
    register(hass, "sensor.motion_battery", "Kitchen", "battery")
    register(hass, "sensor.hub_power", "Kitchen", "power", entity_category=EntityCategory.DIAGNOSTIC)
    register(hass, "binary_sensor.bed_motion", "Bedroom", "motion")
    register(hass, "sensor.tv_power", "Lounge", "power", unit_of_measurement="kW")
    register(hass, "sensor.solar_power", "Kitchen", "power")
    register(hass, "binary_sensor.porch_cat_occupancy", "Porch", "occupancy")
    register(hass, "light.porch", "Porch", None)
    flow = await config_flow(hass)

    await flow.submit(url=f" {LOOPBACK}:{new_engine.port}/ ", token=new_engine.connection["token"] + "\n")
    assert list(flow.choices("rooms").values()) == ["Bedroom", "Kitchen", "Lounge", "Porch"]
    assert flow.prefilled("rooms") == ["kitchen", "lounge"]
    await flow.submit()
    assert flow.prefilled("entities") == [MOTION, HOB, TAP]
    await flow.submit(entities=[MOTION])
    await flow.submit(entities=flow.prefilled("entities"))
    await flow.submit(tier="existing")
    await flow.submit(preset="fine")
    result = await flow.submit(wanted=False)

    assert (result["type"], result["data"], result["options"]) == ("create_entry", new_engine.connection, {})
    settings = await client_for(hass, new_engine.connection).settings()
    assert settings["granularity"] == pytest.approx(0.2)
    assert [(one["id"], one["room"], one["device_class"], one["unit"]) for one in settings["entities"]] == [
        (MOTION, "kitchen", "motion", ""),
        ("sensor.tv_power", "lounge", "power", "kW"),
    ]
    await wait_for_state(hass, "sensor.kitchen_activity", "empty")

    again = await config_flow(hass)
    assert (await again.submit(**new_engine.connection))["reason"] == "already_configured"


async def test_the_options_show_what_is_learned_from_and_turn_the_phones_questions_on_and_off(hass, entry):
    hass.services.async_register("notify", "mobile_app_phone", lambda call: None)
    menu = await hass.config_entries.options.async_init(entry.entry_id)
    assert menu["description_placeholders"] == {"rooms": "Kitchen (3)"}
    ar.async_get(hass).async_update("kitchen", name="*Kitchen*")
    await hass.config_entries.async_reload(entry.entry_id)
    menu = await hass.config_entries.options.async_init(entry.entry_id)
    assert menu["description_placeholders"] == {"rooms": r"\*Kitchen\* (3)"}

    flow = await options_flow(hass, entry, "questions")
    assert list(flow.choices("phone")) == ["notify.mobile_app_phone"]
    await flow.submit(phone="notify.mobile_app_phone")
    assert entry.options["questions"] == {"phone": "notify.mobile_app_phone", "per_day": 3}
    await (await options_flow(hass, entry, "questions")).submit()
    assert "phone" not in entry.options["questions"]


async def test_a_wrong_address_or_token_can_be_corrected(hass, new_engine):
    flow = await config_flow(hass)
    for mistake, error in [
        ({"url": f"{LOOPBACK}:{free_port()}"}, "cannot_connect"),
        ({"url": "http://[oops"}, "cannot_connect"),
        ({"url": f"{new_engine.url}/lovelace"}, "unexpected_reply"),
        ({"token": "wröng"}, "invalid_auth"),
        ({"token": (new_engine.folder / "bridge-token").read_text()}, "invalid_auth"),
    ]:
        assert (await flow.submit(**new_engine.connection | mistake))["errors"] == {"base": error}

    assert (await flow.submit(**new_engine.connection))["step_id"] == "rooms"


async def test_the_add_on_is_found_and_followed_to_a_new_address(hass, engine, relay):
    token = engine.connection["token"]
    assert (await announce(hass, free_port(), token)).result["reason"] == "cannot_connect"

    flow = await announce(hass, relay.port, token)
    relay.cut()
    assert (await flow.submit())["errors"] == {"base": "cannot_connect"}
    relay.mend()
    for step in ("hassio_confirm", "rooms", "tier", "granularity", "care", "roles", "coverage", "notifications"):
        assert flow.result["step_id"] == step
        await flow.submit()
    entry = flow.result["result"]
    assert entry.data["url"] == relay.url

    assert (await announce(hass, engine.port, token)).result["reason"] == "already_configured"
    await hass.async_block_till_done()
    assert entry.data == engine.connection


async def test_reconfiguring_takes_a_new_address_and_asks_about_another_home(hass, entry, engine, new_engine):
    flow = await config_flow(hass, "reconfigure", entry_id=entry.entry_id)
    assert (await flow.submit(**new_engine.connection))["step_id"] == "replace"

    flow = await config_flow(hass, "reconfigure", entry_id=entry.entry_id)
    assert (await flow.submit(url=engine.url))["reason"] == "reconfigure_successful"
    await hass.async_block_till_done()
    assert entry.data == engine.connection


async def test_an_input_added_in_the_options_is_forwarded_and_own_entities_are_barred(hass, entry):
    register(hass, "binary_sensor.hall_motion", "Hall", "motion")
    hass.states.async_set("binary_sensor.hall_motion", "off", {"device_class": "motion"})
    flow = await options_flow(hass, entry, "rooms")
    assert flow.prefilled("rooms") == ["kitchen"]

    await flow.submit(rooms=["kitchen", "hall"])
    with pytest.raises(InvalidData):
        await flow.submit(entities=["binary_sensor.kitchen_occupancy"])
    await flow.submit(entities=flow.prefilled("entities"))
    with pytest.raises(InvalidData):
        await flow.submit(entities=[MOTION])
    assert (await flow.submit(entities=flow.prefilled("entities")))["type"] == "create_entry"

    await wait_for_state(hass, "binary_sensor.hall_occupancy", "off")
    hass.states.async_set("binary_sensor.hall_motion", "on", {"device_class": "motion"})
    await wait_for_state(hass, "binary_sensor.hall_occupancy", "on")


async def test_the_slider_survives_a_failed_save(hass, entry, relay):
    flow = await options_flow(hass, entry, "granularity")
    assert flow.prefilled("preset") == "balanced"
    await flow.submit(preset="custom")

    relay.cut()
    assert (await flow.submit(granularity=0.55))["errors"] == {"base": "cannot_connect"}
    assert (await hass.config_entries.options.async_init(entry.entry_id))["reason"] == "cannot_connect"
    relay.mend()
    assert (await flow.submit())["type"] == "create_entry"

    await wait_for_state(hass, "number.activity_discovery_granularity", "0.55")
    assert (await options_flow(hass, entry, "granularity")).prefilled("preset") == "custom"


async def test_devices_are_offered_by_tier_and_handed_to_the_bridge(hass, entry, tmp_path):
    client, unplugged = entry.runtime_data.client, str(tmp_path / "unplugged")

    async def local_bridge():
        return next((bridge for bridge in await client.bridges() if bridge.drivers), None)

    async def problem():
        return next((device.problem for device in (await local_bridge()).devices), None)

    await until(local_bridge, "the local bridge")
    flow = await options_flow(hass, entry, "tier")
    await flow.submit(tier="ambient")
    assert "local/ld2450" in flow.choices("add")
    assert not {"local/sensor-logger", "local/oak-d"} & flow.choices("add").keys()
    await flow.submit(add="local/ld2450")
    assert (await flow.submit(address=unplugged))["errors"] == {"base": "room_needed"}
    await flow.submit(address=flow.prefilled("address"), room="kitchen")
    await flow.submit(add="local/rplidar")
    assert (await flow.submit(address=unplugged, room="kitchen"))["errors"] == {"base": "address_taken"}
    assert (await flow.submit())["step_id"] == "devices"
    assert (await flow.submit())["type"] == "create_entry"

    reported = await until(problem, "the bridge to try the device")
    flow = await options_flow(hass, entry, "tier")
    await flow.submit(tier="wearable")
    ((radar, label),) = flow.choices("remove").items()
    assert label == f"Hi-Link LD2450 · Kitchen · {unplugged} · {reported}"
    await flow.submit(add="local/sensor-logger", remove=[radar])
    await flow.submit(address=f"{LOOPBACK}:{free_port()}", token="a" * 16)
    await flow.submit()

    (watch,) = (await client.settings())["devices"]
    assert (watch["driver"], watch["room"]) == ("sensor-logger", "")
    assert watch["options"] == {"token": "a" * 16, "signs": "auto"}


async def test_bedrooms_and_bathrooms_are_told_from_other_rooms(hass):
    private = [
        "Main bedroom",
        "En-suite",
        "WC",
        "Gästebad",
        "Schlafzimmer",
        "Salle de bains",
        "Baño",
        "Спальня",
    ]
    others = ["Kitchen", "Living room", "Workshop", "Küche", "Salle à manger", "Lookout"]
    areas = ar.async_get(hass)

    assert [name for name in private + others if is_private(areas.async_create(name))] == private
    assert is_private(areas.async_create("寝室", icon="mdi:bed"))
