"""Actions for what a notification's buttons and the visitor switch do, with a choice of alert and time."""

from typing import Any

import probatio
from homeassistant.components.binary_sensor import BinarySensorDeviceClass
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, ServiceCall, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_register_platform_entity_service

from ..const import DOMAIN
from ..services import ENGINE_FIELD, engine_of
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
    hass.services.async_register(
        DOMAIN, "pause_for_visitor", _pause_for_visitor, probatio.Schema(_MINUTES | ENGINE_FIELD)
    )


async def _acknowledge(sensor: AlertSensor, call: ServiceCall) -> None:
    await sensor.coordinator.alerts.async_acknowledge(sensor.alert, call.context)


async def _snooze(sensor: AlertSensor, call: ServiceCall) -> None:
    await sensor.coordinator.alerts.async_snooze(sensor.alert, call.data["minutes"])


async def _pause_for_visitor(call: ServiceCall) -> None:
    await engine_of(call).care.pause_for_visitor(call.data["minutes"])
