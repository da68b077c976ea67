"""Actions that teach the engine and correct its names."""

from datetime import datetime
from typing import Any

import probatio
from homeassistant.const import ATTR_CONFIG_ENTRY_ID, ATTR_ENTITY_ID, ATTR_NAME
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.service import async_get_config_entry
from homeassistant.util import dt as dt_util

from .const import DOMAIN
from .coordinator import HomeCoordinator, HomeEntry


def _with_offset(time: datetime) -> str:
    """The date picker gives local times with no offset, and the engine may be in another time zone."""
    return dt_util.as_utc(time).isoformat()


_TIME = probatio.All(cv.datetime, _with_offset)
ENGINE_FIELD: dict[probatio.Marker, Any] = {probatio.Optional(ATTR_CONFIG_ENTRY_ID): cv.string}
_ANSWER = ENGINE_FIELD | {probatio.Required("room"): cv.string, probatio.Optional("zone"): cv.string}
_NODE: dict[probatio.Marker, Any] = {probatio.Required(ATTR_ENTITY_ID): cv.entity_id_or_uuid}


@callback
def async_setup_services(hass: HomeAssistant) -> None:
    hass.services.async_register(
        DOMAIN,
        "get_questions",
        _get_questions,
        probatio.Schema(ENGINE_FIELD | {probatio.Optional("count", default=5): cv.positive_int}),
        SupportsResponse.ONLY,
    )
    span = {probatio.Required("start"): _TIME, probatio.Required("end"): _TIME}
    for name, handler, fields in (
        ("answer", _answer, _ANSWER | span | {probatio.Optional("activity", default=""): cv.string}),
        ("answer_now", _answer_now, _ANSWER | {probatio.Required("activity"): cv.string}),
        ("rename", _rename, _NODE | {probatio.Required(ATTR_NAME): cv.string}),
        ("merge", _merge, _NODE | {probatio.Required("into"): cv.entity_id_or_uuid}),
    ):
        hass.services.async_register(DOMAIN, name, handler, probatio.Schema(fields))


async def _get_questions(call: ServiceCall) -> ServiceResponse:
    return {"questions": await engine_of(call).client.questions(call.data["count"])}


async def _answer(call: ServiceCall) -> None:
    await engine_of(call).client.answer(_answer_in(call))


async def _answer_now(call: ServiceCall) -> None:
    await engine_of(call).client.answer_now(_answer_in(call))


async def _rename(call: ServiceCall) -> None:
    coordinator, node_id = _node_of(call, ATTR_ENTITY_ID)
    await coordinator.client.rename(node_id, call.data[ATTR_NAME])


async def _merge(call: ServiceCall) -> None:
    coordinator, activity_id = _node_of(call, ATTR_ENTITY_ID)
    _, into = _node_of(call, "into")
    await coordinator.client.merge(activity_id, into)


def _answer_in(call: ServiceCall) -> dict[str, str]:
    return {field: value for field, value in call.data.items() if field != ATTR_CONFIG_ENTRY_ID}


def engine_of(call: ServiceCall) -> HomeCoordinator:
    return _coordinator(call.hass, call.data.get(ATTR_CONFIG_ENTRY_ID))


def _coordinator(hass: HomeAssistant, entry_id: str | None) -> HomeCoordinator:
    entry: HomeEntry = async_get_config_entry(hass, DOMAIN, entry_id)
    return entry.runtime_data


def _node_of(call: ServiceCall, field: str) -> tuple[HomeCoordinator, str]:
    """The engine and the id of the zone or activity whose entity is in this field."""
    entity = er.async_get(call.hass).async_get(call.data[field])
    if entity and entity.platform == DOMAIN:
        coordinator = _coordinator(call.hass, entity.config_entry_id)
        node_id = entity.unique_id.removeprefix(coordinator.identifier(""))
        if coordinator.data.room_of(node_id):
            return coordinator, node_id
    raise ServiceValidationError(
        translation_domain=DOMAIN,
        translation_key="not_a_node",
        translation_placeholders={"entity_id": call.data[field]},
    )
