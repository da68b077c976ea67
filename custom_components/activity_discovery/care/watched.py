"""Home Assistant's entities, as care's settings describe them."""

from collections.abc import Iterable

from homeassistant.const import ATTR_DEVICE_CLASS, Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN
from ..inputs.choice import LONGEST_TEXT, PRESENCE, describe_input
from ..models import Settings
from .client import Watched

APPLIANCES = ("stove", "fridge", "tap", "appliance")
PEOPLE = "people"
ROLES = (*APPLIANCES, "exit", "bed", PEOPLE)
"""The last is the forms' name for no role at all."""


def role_of(sensor: Watched) -> str:
    return sensor.get("role") or PEOPLE


def describe(hass: HomeAssistant, settings: Settings, entity_id: str) -> Watched:
    """Its room is the one that it is learned in, or else its area."""
    entity, state = er.async_get(hass).async_get(entity_id), hass.states.get(entity_id)
    learned_in = next((one["room"] for one in settings["entities"] if one["id"] == entity_id), None)
    room = learned_in or (entity and er.async_get_effective_area_id(hass, entity)) or ""
    described = describe_input(hass, entity_id, room)
    return {field: described.get(field) or "" for field in ("id", "room", "device_class", "unit")} | {
        "name": (state.name if state else entity_id)[:LONGEST_TEXT],
        "battery": _battery_of(hass, entity) if entity else "",
    }


def candidates(hass: HomeAssistant, settings: Settings) -> list[Watched]:
    """From every room: a bathroom that is not learned from is still where a fall would go unseen."""
    registry, found = er.async_get(hass), []
    for entity_id in hass.states.async_entity_ids((Platform.BINARY_SENSOR, Platform.SENSOR)):
        entity = registry.async_get(entity_id)
        if not (entity and (entity.platform == DOMAIN or entity.entity_category)):
            found.append(describe(hass, settings, entity_id))
    return found


def room_names(hass: HomeAssistant, sensors: Iterable[Watched]) -> dict[str, str]:
    areas = map(ar.async_get(hass).async_get_area, {sensor["room"] for sensor in sensors})
    return {area.id: area.name[:LONGEST_TEXT] for area in areas if area}


def shows_people(sensor: Watched) -> bool:
    return bool(sensor["room"]) and sensor["device_class"] in PRESENCE


def _battery_of(hass: HomeAssistant, entity: er.RegistryEntry) -> str:
    siblings = er.async_entries_for_device(er.async_get(hass), entity.device_id) if entity.device_id else []
    states = filter(None, (hass.states.get(sibling.entity_id) for sibling in siblings))
    # A percentage sorts after a bare "low", and says more.
    return max(
        (state.entity_id for state in states if state.attributes.get(ATTR_DEVICE_CLASS) == "battery"), default=""
    )
