"""Entities come and go with what the engine has, with no restart."""

from collections.abc import Callable, Container, Iterable

from homeassistant.core import Event, callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback, async_get_current_platform

from .const import DOMAIN
from .coordinator import HomeCoordinator, HomeEntry
from .entity import HomeEntity, RoomEntity
from .models import Room, Snapshot


@callback
def async_add_as_discovered(
    entry: HomeEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
    entities_of: Callable[[HomeCoordinator, Room], Iterable[RoomEntity]],
) -> None:
    """Add each room's entities now, and follow later snapshots."""
    coordinator, domain = entry.runtime_data, async_get_current_platform().domain
    added: dict[str | None, RoomEntity] = {}
    shapes: dict[str, object] = {}
    keys: dict[str, set[str | None]] = {}

    @callback
    def follow() -> None:
        nonlocal shapes
        rooms = coordinator.data.rooms
        before, shapes = shapes, {room.id: room.nodes.keys() for room in rooms}
        new: dict[str | None, RoomEntity] = {}
        for room in rooms:
            if shapes[room.id] != before.get(room.id):
                entities = {entity.unique_id: entity for entity in entities_of(coordinator, room)}
                keys[room.id] = set(entities)
                new |= {key: entity for key, entity in entities.items() if key not in added}
        if shapes != before:
            _remove_others(coordinator, domain, {key for room in rooms for key in keys[room.id]})
            added.update(new)
            async_add_entities(new.values())

    @callback
    def forget_removed(event: Event[er.EventEntityRegistryUpdatedData]) -> None:
        """So that what comes back gets its entities again."""
        if event.data["action"] == "remove":
            for key in [key for key, entity in added.items() if entity.entity_id == event.data["entity_id"]]:
                del added[key]

    follow()
    entry.async_on_unload(coordinator.async_add_listener(follow))
    entry.async_on_unload(coordinator.hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, forget_removed))


def _remove_others(coordinator: HomeCoordinator, domain: str, kept: Container[str | None]) -> None:
    """From the rooms that remain. That frees their ids for whatever is named the same again."""
    hass, entry = coordinator.hass, coordinator.config_entry
    rooms = {(DOMAIN, coordinator.identifier(room.id)) for room in coordinator.data.rooms}
    devices = dr.async_entries_for_config_entry(dr.async_get(hass), entry.entry_id)
    remaining, registry = {device.id for device in devices if device.identifiers & rooms}, er.async_get(hass)
    for entity in er.async_entries_for_config_entry(registry, entry.entry_id):
        is_ours = entity.domain == domain and entity.device_id in remaining and entity.translation_key != "alert"
        if is_ours and entity.unique_id not in kept:
            registry.async_remove(entity.entity_id)


@callback
def async_add_when(
    exists: Callable[[Snapshot], bool], entity: HomeEntity, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Homes that do not use a feature are spared its entities."""
    coordinator, absent = entity.coordinator, [entity]

    @callback
    def add() -> None:
        if absent and exists(coordinator.data):
            async_add_entities([absent.pop()])

    add()
    coordinator.config_entry.async_on_unload(coordinator.async_add_listener(add))
