"""A microphone's scores through a real engine, to entities."""

import time

import numpy as np

from scripts.rig.processes import until
from tests.integration.helpers import add_entry, wait_for_state
from tests.integration.kitchen import write_table
from tests.integration.test_flows import options_flow

SWITCH = "switch.activity_discovery_listening"
SILENCE, FRYING, MUSIC = 494, 361, 132


def record(folder, *heard):
    scores = np.zeros((120, 521), np.float16)
    scores[:, list(heard)] = 0.9
    folder.mkdir()
    write_table(folder / "sensors.csv", "id,modality,room,device_class", [("mic", "sound", "kitchen", "")])
    np.savez(folder / "mic.npz", t=time.time() + np.arange(len(scores)), x=scores)
    return folder


async def test_sounds_become_entities_once_heard_and_the_switch_stops_them(hass, kitchen, new_engine, tmp_path):
    entry = await add_entry(hass, new_engine.connection)
    assert not hass.states.get(SWITCH)

    async def local_bridge():
        return any(bridge.drivers for bridge in await entry.runtime_data.client.bridges())

    await until(local_bridge, "the local bridge")
    flow = await options_flow(hass, entry, "tier")
    await flow.submit(tier="existing", sound=True)
    assert list(flow.choices("add")) == ["local/microphone"]

    async with new_engine.fed_by("play", record(tmp_path / "quiet", SILENCE)):
        await wait_for_state(hass, SWITCH, "on")
        await wait_for_state(hass, "sensor.kitchen_activity", "empty")
    assert not hass.states.get("binary_sensor.kitchen_frying_food")

    async with new_engine.fed_by("play", record(tmp_path / "dinner", FRYING, MUSIC)):
        await wait_for_state(hass, "binary_sensor.kitchen_frying_food", "on", friendly_name="Kitchen Frying food")
        await wait_for_state(hass, "binary_sensor.kitchen_music", "on")
        await wait_for_state(hass, "sensor.kitchen_activity", "frying_food")
        await wait_for_state(hass, "calendar.kitchen_episodes", "on", message="Frying food")
        assert not hass.states.get("binary_sensor.kitchen_vacuuming")

        await hass.services.async_call("switch", "turn_off", {"entity_id": SWITCH}, blocking=True)
        await wait_for_state(hass, SWITCH, "off")
        await wait_for_state(hass, "binary_sensor.kitchen_frying_food", "off", "unavailable")
