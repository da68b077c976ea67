"""Actions for what a notification's buttons and the visitor switch do, with a choice of alert and time."""

from typing import Any

import probatio
from homeassistant.components.binary_sensor import BinarySensorDeviceClass
from homeassistant.const import ATTR_CONFIG_ENTRY_ID, Platform
from homeassistant.core import HomeAssistant, ServiceCall, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_get_config_entry, async_register_platform_entity_service

from ..const import DOMAIN
from ..coordinator import HomeEntry
from .entities import AlertSensor

_MINUTES: dict[Any, Any] = {probatio.Required("minutes"): cv.positive_int}


@callback
def async_setup_care_actions(hass: HomeAssistant) -> None:
    for name, handler, fields in (("acknowledge", _acknowledge, {}), ("snooze", _snooze, _MINUTES)):
        async_register_platform_entity_service(
            hass,
            DOMAIN,
            name,
            entity_domain=Platform.BINARY_SENSOR,
            entity_device_classes=[BinarySensorDeviceClass.PROBLEM],
            func=handler,
            schema=fields,
        )
    schema = probatio.Schema(_MINUTES | {probatio.Optional(ATTR_CONFIG_ENTRY_ID): cv.string})
    hass.services.async_register(DOMAIN, "pause_for_visitor", _pause_for_visitor, schema)


async def _acknowledge(sensor: AlertSensor, call: ServiceCall) -> None:
    await sensor.coordinator.alerts.async_acknowledge(sensor.alert, call.context)


async def _snooze(sensor: AlertSensor, call: ServiceCall) -> None:
    await sensor.coordinator.alerts.async_snooze(sensor.alert, call.data["minutes"])


async def _pause_for_visitor(call: ServiceCall) -> None:
    entry: HomeEntry = async_get_config_entry(call.hass, DOMAIN, call.data.get(ATTR_CONFIG_ENTRY_ID))
    await entry.runtime_data.care.pause_for_visitor(call.data["minutes"])
