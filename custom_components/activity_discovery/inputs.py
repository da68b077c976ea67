"""Which rooms and entities to suggest learning from."""

import re

from homeassistant.const import ATTR_DEVICE_CLASS, ATTR_UNIT_OF_MEASUREMENT, Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.util import slugify

from .const import DOMAIN
from .models import EntitySetting

_OPENINGS = {"door", "garage_door", "opening", "window"}
_PRESENCE = {"motion", "occupancy", "presence"}

# Lights and switches are left out: automations drive them, so they would tell the engine its own output.
TELLING_CLASSES: dict[str, set[str]] = {
    Platform.BINARY_SENSOR: {*_OPENINGS, *_PRESENCE, "moving", "power", "running", "sound", "vibration"},
    Platform.SENSOR: {"distance", "humidity", "power", "sound_pressure", "speed", "volume_flow_rate"},
}

# How words for bedrooms and bathrooms begin, without accents, in the commonest languages, and their icons.
_PRIVATE_ROOM = re.compile(
    r"(?:^|_)(?:bed|bath|shower|toilet|wc(?:_|$)|en_?suite|suite|lavator|loo(?:_|$)|powder|nurser|guest_?room"
    r"|bad|dusch|chambre|salle_d_?e?_?(?:bain|eau)|douche|dormit|habitacion|recamara|bano|aseo"
    r"|camera|bagno|quarto|banh|sov|lazien|sypial|toalet|loznic|koupeln|makuu|kylpy|spaln|vann|tualet)"
    r"|bedroom|bathroom|restroom|washroom|schlaf|slaap|kinderzimmer|bad(?:_|$)"
)


def is_private(area: ar.AreaEntry) -> bool:
    """Whether this looks like a bedroom or a bathroom, which is learned from only if the user ticks it."""
    return any(_PRIVATE_ROOM.search(slugify(text)) for text in (area.id, area.name, area.icon, *area.aliases))


def suggested_inputs(hass: HomeAssistant) -> dict[str, list[str]]:
    """The entities that say something about people, by area id."""
    by_area: dict[str, list[str]] = {}
    for entity in er.async_get(hass).entities.values():
        if _tells_of_people(entity) and (area_id := er.async_get_effective_area_id(hass, entity)):
            by_area.setdefault(area_id, []).append(entity.entity_id)
    return by_area


def own_entities(hass: HomeAssistant) -> list[str]:
    return [entity.entity_id for entity in er.async_get(hass).entities.values() if entity.platform == DOMAIN]


def describe_input(hass: HomeAssistant, entity_id: str, room_id: str) -> EntitySetting:
    """An entity as the engine wants it. The registry stands in while the entity has no state."""
    device_class = unit = None
    if state := hass.states.get(entity_id):
        device_class = state.attributes.get(ATTR_DEVICE_CLASS)
        unit = state.attributes.get(ATTR_UNIT_OF_MEASUREMENT)
    elif entity := er.async_get(hass).async_get(entity_id):
        device_class, unit = _device_class(entity), entity.unit_of_measurement
    return EntitySetting(id=entity_id, room=room_id, device_class=device_class or "", unit=unit or "")


def _tells_of_people(entity: er.RegistryEntry) -> bool:
    if entity.platform == DOMAIN or entity.disabled or entity.entity_category:
        return False
    return entity.domain == Platform.MEDIA_PLAYER or _device_class(entity) in TELLING_CLASSES.get(entity.domain, ())


def _device_class(entity: er.RegistryEntry) -> str | None:
    return entity.device_class or entity.original_device_class
