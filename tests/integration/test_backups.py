"""Only one side is restored, or starts afresh."""

import copy
import shutil

import pytest
from homeassistant.components.repairs import repairs_flow_manager
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component

from custom_components.activity_discovery.const import DOMAIN
from tests.integration.family import NEAR
from tests.integration.helpers import UNREACHABLE, act, add_entry, eventually, repairs, wait_for_state
from tests.integration.test_alerts import HOB_SENSOR, STOVE, forget_the_hob, watch
from tests.integration.test_flows import announce, config_flow

pytestmark = pytest.mark.usefixtures("kitchen", "no_grace")

COOKING, TIDYING = "binary_sensor.kitchen_cooking", "binary_sensor.kitchen_tidying"


async def teach(hass, activity):
    await wait_for_state(hass, "sensor.kitchen_activity", "empty")
    await act(hass, "answer_now", room="kitchen", activity=activity)
    await wait_for_state(hass, f"binary_sensor.kitchen_{activity.lower()}", "on", "off")


async def set_up_care(hass, engine, family):
    entry = await add_entry(hass, engine.connection)
    await watch(entry, HOB_SENSOR)
    await wait_for_state(hass, STOVE, "off")
    await entry.runtime_data.inputs.async_catch_up()
    family.plan(entry, caregiver=[NEAR])
    return entry


def erase(engine):
    for path in engine.folder.glob("home.db*"):
        path.unlink()


async def test_an_older_engine_gets_its_settings_back_and_the_user_is_told(hass, stopped_engine, family, tmp_path):
    backup = shutil.copytree(stopped_engine.folder, tmp_path / "backup")
    async with stopped_engine.serving():
        entry = await set_up_care(hass, stopped_engine, family)
        await teach(hass, "Tidying")
        await hass.config_entries.async_unload(entry.entry_id)
    erase(stopped_engine)
    shutil.copytree(backup, stopped_engine.folder, dirs_exist_ok=True)

    async with stopped_engine.serving():
        await hass.config_entries.async_setup(entry.entry_id)
        assert repairs(hass) == ["restored"]
        await async_setup_component(hass, "repairs", {})
        manager = repairs_flow_manager(hass)
        form = await manager.async_init(DOMAIN, data={"issue_id": f"{entry.entry_id}_restored"})
        await manager.async_configure(form["flow_id"], {})
        assert (repairs(hass), er.async_get(hass).async_get(TIDYING)) == ([], None)
        await wait_for_state(hass, COOKING, "off")
        await teach(hass, "Tidying")  # It is not `tidying_2`.

        await forget_the_hob(hass)
        assert (await family.push("near", 1))["title"] == "Kitchen: Stove left on"


async def test_an_older_home_assistant_takes_what_the_engine_has(hass, hass_storage, engine, family, clock):
    entry = await add_entry(hass, engine.connection)
    family.plan(entry, caregiver=[NEAR])
    await hass.config_entries.async_reload(entry.entry_id)
    backup = copy.deepcopy({key: saved for key, saved in hass_storage.items() if entry.entry_id in key})
    client, kitchen = entry.runtime_data.client, entry.runtime_data.data.room("kitchen")
    await watch(entry, HOB_SENSOR)
    await forget_the_hob(hass)
    await family.push("near", 1)

    await hass.config_entries.async_unload(entry.entry_id)
    hass_storage.update(backup)
    er.async_get(hass).async_remove(STOVE)
    cooking = next(one.id for one in kitchen.activities if one.name == "Cooking")
    await client.post("hide", {"id": cooking, "hidden": True})
    await hass.config_entries.async_setup(entry.entry_id)
    await clock.pass_on(seconds=10)

    assert (await client.settings())["care"]["sensors"][0]["role"] == "stove"
    assert (repairs(hass), er.async_get(hass).async_get(COOKING)) == ([], None)
    await wait_for_state(hass, STOVE, "on")
    assert (await family.push("near", 2))["title"] == "Kitchen: Stove left on"


@pytest.mark.parametrize("source", ["hassio", "reconfigure"])
async def test_an_empty_engine_takes_over_once_the_user_agrees(hass, stopped_engine, family, source):
    engine = stopped_engine
    async with engine.serving():
        entry = await set_up_care(hass, engine, family)
    er.async_get(hass).async_update_entity(STOVE, name="The hob!")
    erase(engine)

    async with engine.serving():
        await eventually(lambda: repairs(hass) == ["other_home"], "the repair")
        await wait_for_state(hass, UNREACHABLE, "on")
        assert not (await entry.runtime_data.client.settings())["entities"]
        if source == "hassio":
            flow = await announce(hass, engine.port, engine.connection["token"])
        else:
            flow = await config_flow(hass, source, entry_id=entry.entry_id)
            await flow.submit(url=engine.url)
        assert flow.result["step_id"] == "replace"
        assert (await flow.submit())["reason"] == "replaced"

        await wait_for_state(hass, UNREACHABLE, "off")
        assert repairs(hass) == ["restored"]
        await teach(hass, "Cooking")
        assert "The hob!" in (await forget_the_hob(hass)).name
        assert (await family.push("near", 1))["title"] == "Kitchen: Stove left on"
        assert not [entity_id for entity_id in er.async_get(hass).entities if entity_id.endswith("_2")]
