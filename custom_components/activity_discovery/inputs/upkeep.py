"""Keeps the engine's settings in step with Home Assistant: its entities, areas, clock, language and administrators."""

from collections.abc import Callable, Coroutine
from copy import deepcopy
from typing import Any

from homeassistant.auth import EVENT_USER_ADDED, EVENT_USER_REMOVED, EVENT_USER_UPDATED
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_CORE_CONFIG_UPDATE, Platform
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.debounce import Debouncer

from ..const import LOGGER
from ..issues import async_raise_issue
from ..models import EntitySetting, RoomSetting, Settings
from ..texts import unmarked
from .choice import LONGEST_TEXT, describe_input, is_private, own_entities, suggested_inputs

SETTLE_SECONDS = 2.0
_CHANGES = (
    *(er.EVENT_ENTITY_REGISTRY_UPDATED, dr.EVENT_DEVICE_REGISTRY_UPDATED, ar.EVENT_AREA_REGISTRY_UPDATED),
    *(EVENT_USER_ADDED, EVENT_USER_UPDATED, EVENT_USER_REMOVED, EVENT_CORE_CONFIG_UPDATE),
)


class Upkeep:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self._hass, self._entry = hass, entry
        self._registry, self._areas = er.async_get(hass), ar.async_get(hass)
        self._keys: dict[str, str] = {}
        """Registry keys by entity ids, former ones too. Care lists its sensors with no key."""

    @callback
    def listen(self, catch_up: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Call `catch_up` once a burst of changes is over."""
        later = Debouncer(self._hass, LOGGER, cooldown=SETTLE_SECONDS, immediate=False, function=catch_up)

        @callback
        def note(event: Event) -> None:
            if "old_entity_id" in event.data and (entity := self._registry.async_get(event.data["entity_id"])):
                self._keys[event.data["old_entity_id"]] = entity.id
            later.async_schedule_call()

        self._entry.async_on_unload(later.async_shutdown)
        for kind in _CHANGES:
            self._entry.async_on_unload(self._hass.bus.async_listen(str(kind), note))

    def changes(self, settings: Settings) -> dict[str, object]:
        """The settings that are out of date, as they should be."""
        new, own = deepcopy(settings), set(own_entities(self._hass))
        described = [self._described(entity) for entity in new["entities"] if entity["id"] not in own]
        new["entities"] = list({entity["id"]: entity for entity in described}.values())
        self._follow_areas(new)
        self._follow_robots(new["entities"])
        for room in new["rooms"]:
            if area := self._areas.async_get_area(room["id"]):
                room["name"] = area.name[:LONGEST_TEXT]
        self._keys |= {entity["id"]: key for entity in settings["entities"] if (key := entity.get("key"))}
        for sensor in new["care"]["sensors"]:
            sensor.update({field: self._present_id(sensor[field]) for field in ("id", "battery")})
        local = {"time_zone": self._hass.config.time_zone, "language": self._hass.config.language}
        return {name: value for name, value in {**new, **local}.items() if value != settings.get(name)}

    async def async_access_changes(self, settings: Settings) -> dict[str, object]:
        """Who may open the panel, if that is out of date."""
        users = await self._hass.auth.async_get_users()
        ids = sorted(user.id for user in users if user.is_admin and not user.system_generated)
        return {} if ids == settings.get("administrators") else {"administrators": ids}

    def _present_id(self, entity_id: str) -> str:
        found = self._registry.async_get(self._keys.get(entity_id, ""))
        return found.entity_id if found and not self._registry.async_get(entity_id) else entity_id

    def _described(self, entity: EntitySetting) -> EntitySetting:
        """Its unit stays, so that limits in that unit do too. States are converted to it."""
        found = self._registry.async_get(entity.get("key", "")) or self._registry.async_get(entity["id"])
        now = describe_input(self._hass, found.entity_id if found else entity["id"], entity["room"])
        if found and not entity.get("key"):
            entity["area"] = er.async_get_effective_area_id(self._hass, found) or ""
        entity["id"], entity["key"] = now["id"], found.id if found else entity.get("key", "")
        entity["name"] = now["name"] or entity.get("name", "")
        entity["device_class"] = now["device_class"] or entity["device_class"]
        entity["unit"] = entity["unit"] or now["unit"]
        return entity

    def _follow_areas(self, settings: Settings) -> None:
        """An entity that is moved takes its room from its new area, unless that is not to be learned from."""
        moves = []
        for entity in settings["entities"]:
            if entity["room"] and (found := self._registry.async_get(entity["id"])):
                before, entity["area"] = entity.get("area"), er.async_get_effective_area_id(self._hass, found) or ""
                area = self._areas.async_get_area(entity["area"])
                if area and area.id not in (before, entity["room"]):
                    moves.append((entity, area))
        moved_devices, left = {self._device_of(entity["id"]) for entity, _ in moves}, set()
        for entity, area in moves:
            if all(room["id"] != area.id for room in settings["rooms"]):
                # An area that had sensors to offer was left unticked on purpose.
                offered = {self._device_of(other) for other in suggested_inputs(self._hass).get(area.id, ())}
                if is_private(area) or offered - moved_devices:
                    settings["entities"].remove(entity)
                    details = {"entity_id": entity["id"], "area": unmarked(area.name)}
                    async_raise_issue(self._hass, self._entry, f"moved_{entity['id']}", "input_moved", **details)
                    continue
                settings["rooms"].append(RoomSetting(id=area.id, name=area.name))
            left.add(entity["room"])
            entity["room"] = area.id
        left -= {one["room"] for one in (*settings["entities"], *settings["devices"])}
        settings["rooms"] = [room for room in settings["rooms"] if room["id"] not in left]

    def _follow_robots(self, entities: list[EntitySetting]) -> None:
        """The engine must know when any vacuum runs, wherever its dock is."""
        for entity in list(entities):
            if not entity["room"] and entity["key"] and not self._registry.async_get(entity["key"]):
                entities.remove(entity)
        robots = set(self._hass.states.async_entity_ids(Platform.VACUUM)) - {entity["id"] for entity in entities}
        entities += [self._described(describe_input(self._hass, robot, "")) for robot in sorted(robots)]

    def _device_of(self, entity_id: str) -> str:
        found = self._registry.async_get(entity_id)
        return (found.device_id if found else None) or entity_id
