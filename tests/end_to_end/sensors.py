"""The kitchen's sensors, as states set through Home Assistant's API."""

from tests.integration.kitchen import DEVICE_CLASSES


async def report(hass, states):
    for entity_id, state in states.items():
        attributes = {"device_class": DEVICE_CLASSES[entity_id]}
        await hass.request("POST", f"states/{entity_id}", {"state": state, "attributes": attributes})
