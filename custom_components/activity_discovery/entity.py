"""What all entities share: identity, device and availability."""

from typing import ClassVar, override

from homeassistant.const import Platform
from homeassistant.core import callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers.device_registry import DeviceInfo
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.update_coordinator import CoordinatorEntity
from homeassistant.util import slugify

from .const import DOMAIN
from .coordinator import HomeCoordinator
from .models import Activity, Node, Room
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

    def __init__(self, coordinator: HomeCoordinator, room: Room, label: str, key: str = "") -> None:
        super().__init__(coordinator, key or f"{room.id}_{label}")
        self._known_room = room
        self._place(self._domain, room.id, room.name, label)

    @override
    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        self._follow_room()
        self.async_on_remove(lambda: self._stop_following())

    def _follow_room(self) -> None:
        changes = self.coordinator.room_changes(self._known_room.id)
        self._stop_following = async_dispatcher_connect(self.hass, changes, self._handle_coordinator_update)

    @property
    def room(self) -> Room:
        return self.coordinator.data.room(self._known_room.id) or self._known_room

    @property
    @override
    def available(self) -> bool:
        return super().available and self.coordinator.data.room(self._known_room.id) is not None


class NodeEntity[T: Node](RoomEntity):
    """Follows one zone or activity by its id. A translated name gets the node's as `{name}`."""

    def __init__(self, coordinator: HomeCoordinator, room: Room, node: T, label: str, key: str) -> None:
        super().__init__(coordinator, room, label, key)
        self._first_node = node
        self._attr_translation_placeholders = {"name": self.node_name}

    @property
    def node(self) -> T:
        node = self.room.nodes.get(self._first_node.id)
        return node if isinstance(node, type(self._first_node)) else self._first_node

    @property
    def node_name(self) -> str:
        node = self.node
        return say_activity(self.coordinator.hass, node.name) if isinstance(node, Activity) else node.name

    @property
    @override
    def available(self) -> bool:
        return super().available and self.node.id in self.room.nodes

    @callback
    @override
    def _handle_coordinator_update(self) -> None:
        # A room's activities go with its sensors when those are moved.
        if not self.available and (room := self.coordinator.data.room_of(self._first_node.id)):
            self._known_room = room
            self._stop_following()
            self._follow_room()
        if (placeholders := {"name": self.node_name}) != self.translation_placeholders:
            self._attr_translation_placeholders = placeholders
            vars(self).pop("name", None)  # The translated name is cached.
        super()._handle_coordinator_update()
