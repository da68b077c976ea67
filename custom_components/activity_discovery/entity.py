"""What all entities share: identity, device, availability, and appearing as they are discovered."""

from collections.abc import Callable, Iterable
from typing import ClassVar, override

from homeassistant.const import Platform
from homeassistant.core import Event, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.device_registry import DeviceInfo
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.update_coordinator import CoordinatorEntity
from homeassistant.util import slugify

from .const import DOMAIN
from .coordinator import HomeCoordinator, HomeEntry
from .models import Activity, Node, Room, Snapshot
from .texts import say_activity


class HomeEntity(CoordinatorEntity[HomeCoordinator]):
    """An entity of the engine's own device."""

    _attr_has_entity_name = True
    _written: tuple[object, ...] = ()

    def __init__(self, coordinator: HomeCoordinator, key: str) -> None:
        super().__init__(coordinator)
        self._attr_unique_id = coordinator.identifier(key)
        self._attr_device_info = DeviceInfo(identifiers=coordinator.engine_device.identifiers)

    @override
    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        self._written = self._shown()

    @callback
    @override
    def _handle_coordinator_update(self) -> None:
        if (shown := self._shown()) != self._written:
            self._written = shown
            self.async_write_ha_state()

    def _shown(self) -> tuple[object, ...]:
        return self.available, self.name, self.state, self.extra_state_attributes, self.capability_attributes

    def _place(self, domain: Platform, room_id: str, room_name: str, label: str) -> None:
        """Belong to a room's device instead."""
        coordinator = self.coordinator
        area = ar.async_get(coordinator.hass).async_get_area(room_id)
        self._attr_device_info = DeviceInfo(
            identifiers={(DOMAIN, coordinator.identifier(room_id))},
            name=room_name,
            suggested_area=area.name if area else room_name,
            via_device_id=coordinator.engine_device.id,
        )
        # Only a suggestion. Left to itself, Home Assistant names the room twice: as area and as device.
        self.entity_id = f"{domain}.{slugify(f'{room_name} {label}')}"


class RoomEntity(HomeEntity):
    """An entity of a room's device. It is unavailable while the engine does not have that room."""

    _domain: ClassVar[Platform]

    def __init__(self, coordinator: HomeCoordinator, room: Room, key: str, label: str) -> None:
        super().__init__(coordinator, key)
        self._first_seen = room
        self._place(self._domain, room.id, room.name, label)

    @property
    def room(self) -> Room:
        return self.coordinator.data.room(self._first_seen.id) or self._first_seen

    @property
    @override
    def available(self) -> bool:
        return super().available and self.coordinator.data.room(self._first_seen.id) is not None


class NodeEntity[T: Node](RoomEntity):
    """Follows one zone or activity by its id. A translated name gets the node's as `{name}`."""

    def __init__(self, coordinator: HomeCoordinator, room: Room, node: T, key: str, label: str) -> None:
        super().__init__(coordinator, room, key, label)
        self._first_node = node
        self._attr_translation_placeholders = {"name": self.node_name}

    @property
    def node(self) -> T:
        node = self.room.node(self._first_node.id)
        return node if isinstance(node, type(self._first_node)) else self._first_node

    @property
    def node_name(self) -> str:
        node = self.node
        return say_activity(self.coordinator.hass, node.name) if isinstance(node, Activity) else node.name

    @property
    @override
    def available(self) -> bool:
        return super().available and self.room.node(self.node.id) is not None

    @callback
    @override
    def _handle_coordinator_update(self) -> None:
        if (placeholders := {"name": self.node_name}) != self.translation_placeholders:
            self._attr_translation_placeholders = placeholders
            vars(self).pop("name", None)  # The translated name is cached.
        super()._handle_coordinator_update()


@callback
def async_add_as_discovered(
    entry: HomeEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
    entities_of: Callable[[HomeCoordinator, Room], Iterable[RoomEntity]],
) -> None:
    """Add each room's entities now, and any further ones that a later snapshot brings."""
    coordinator = entry.runtime_data
    added: dict[str | None, RoomEntity] = {}
    snapshot = None

    @callback
    def add_new() -> None:
        nonlocal snapshot
        if coordinator.data is snapshot:
            return
        snapshot = coordinator.data
        entities = (entity for room in snapshot.rooms for entity in entities_of(coordinator, room))
        if new := [entity for entity in entities if entity.unique_id not in added]:
            added.update({entity.unique_id: entity for entity in new})
            async_add_entities(new)

    @callback
    def forget_deleted(event: Event[er.EventEntityRegistryUpdatedData]) -> None:
        """So that a room which was deleted gets its entities again if it comes back."""
        if event.data["action"] == "remove":
            for key in [key for key, entity in added.items() if entity.entity_id == event.data["entity_id"]]:
                del added[key]

    add_new()
    entry.async_on_unload(coordinator.async_add_listener(add_new))
    entry.async_on_unload(coordinator.hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, forget_deleted))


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
