"""Which rooms and entities to suggest learning from, and how to read them."""

import re
from contextlib import suppress

from homeassistant.components.sensor.const import UNIT_CONVERTERS
from homeassistant.const import ATTR_DEVICE_CLASS, ATTR_FRIENDLY_NAME, ATTR_UNIT_OF_MEASUREMENT, Platform
from homeassistant.core import HomeAssistant, State
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.util import slugify

from ..const import DOMAIN
from ..models import EntitySetting

_OPENINGS = {"door", "garage_door", "opening", "window"}
PRESENCE = {"motion", "occupancy", "presence"}
_METERS = {"power", "current", "apparent_power", "running"}

LONGEST_TEXT = 255
SWITCHED = {"light", "switch", "fan", "media_player", "remote", "humidifier", "climate", "input_boolean"}

# Lights and switches are not suggested: most are run by timers and motion sensors, and add nothing to those.
TELLING_CLASSES: dict[str, set[str]] = {
    Platform.BINARY_SENSOR: {*_OPENINGS, *PRESENCE, "moving", "power", "running", "sound", "vibration"},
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
    return any(map(sounds_private, (area.id, area.name, area.icon, *area.aliases)))


def sounds_private(text: str | None) -> bool:
    return _PRIVATE_ROOM.search(slugify(text)) is not None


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
    device_class = unit = name = None
    if state := hass.states.get(entity_id):
        device_class = state.attributes.get(ATTR_DEVICE_CLASS)
        unit, name = state.attributes.get(ATTR_UNIT_OF_MEASUREMENT), state.attributes.get(ATTR_FRIENDLY_NAME)
    elif entity := er.async_get(hass).async_get(entity_id):
        device_class, unit = _device_class(entity), entity.unit_of_measurement
    device_class, unit, name = (str(text or "")[:LONGEST_TEXT] for text in (device_class, unit, name))
    return EntitySetting(id=entity_id, room=room_id, device_class=device_class, unit=unit, name=name)


def reading(state: State, unit: str) -> str:
    """The state in the unit that the engine was told of, which the user may since have changed."""
    if unit and (its := state.attributes.get(ATTR_UNIT_OF_MEASUREMENT)) and its != unit:
        for converter in UNIT_CONVERTERS.values():
            if {its, unit} <= converter.VALID_UNITS:
                with suppress(ValueError):
                    return f"{converter.convert(float(state.state), its, unit):.12g}"
    return state.state


def meters_of(hass: HomeAssistant, entity_id: str) -> list[str]:
    """What measures the power that this entity switches. On a strip, that is told by their ids."""
    registry = er.async_get(hass)
    if not (entity := registry.async_get(entity_id)) or not entity.device_id:
        return []
    siblings = er.async_entries_for_device(registry, entity.device_id)
    outlets = [one for one in siblings if one.domain in SWITCHED and not one.entity_category] or [entity]
    return [
        meter.entity_id
        for meter in siblings
        if meter.domain in TELLING_CLASSES
        and _device_class(meter) in _METERS
        and _likeness(meter, entity) >= max(_likeness(meter, outlet) for outlet in outlets)
    ]


def _likeness(one: er.RegistryEntry, other: er.RegistryEntry) -> int:
    words, others = (set(entity.entity_id.partition(".")[2].split("_")) for entity in (one, other))
    return len(words & others)


def _tells_of_people(entity: er.RegistryEntry) -> bool:
    if entity.platform == DOMAIN or entity.disabled or entity.entity_category:
        return False
    return entity.domain == Platform.MEDIA_PLAYER or _device_class(entity) in TELLING_CLASSES.get(entity.domain, ())


def _device_class(entity: er.RegistryEntry) -> str | None:
    return entity.device_class or entity.original_device_class
