"""Entities come and go with what the engine has, with no restart."""

from collections.abc import Callable, Iterable

from homeassistant.core import Event, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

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
    coordinator = entry.runtime_data
    added: dict[str | None, RoomEntity] = {}
    snapshot = None

    @callback
    def follow() -> None:
        nonlocal snapshot
        if coordinator.data is snapshot:
            return
        snapshot = coordinator.data
        entities = {entity.unique_id: entity for room in snapshot.rooms for entity in entities_of(coordinator, room)}
        for key in added.keys() - entities.keys():
            added[key].remove_if_room_remains()
        if new := {key: entity for key, entity in entities.items() if key not in added}:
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
