"""Whether each activity is under way, whether each zone and room is occupied, and the alerts."""

from collections.abc import Iterator
from typing import Any, override

from homeassistant.components.binary_sensor import BinarySensorDeviceClass, BinarySensorEntity
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .appearing import async_add_as_discovered
from .care.entities import async_add_alerts
from .coordinator import HomeCoordinator, HomeEntry
from .entity import NodeEntity, RoomEntity
from .models import EMPTY, OFFLINE, Activity, Node, Room

PARALLEL_UPDATES = 0


async def async_setup_entry(
    hass: HomeAssistant, entry: HomeEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    async_add_as_discovered(entry, async_add_entities, _entities_of)
    async_add_alerts(hass, entry, async_add_entities)


def _entities_of(coordinator: HomeCoordinator, room: Room) -> Iterator[RoomEntity]:
    yield RoomOccupancy(coordinator, room, "occupancy")
    for zone in room.zones:
        yield ZoneOccupancy(coordinator, room, zone, f"{zone.name} occupancy", zone.id)
    for activity in room.activities:
        yield ActivityUnderWay(coordinator, room, activity, activity.name, activity.id)


class SensedEntity(RoomEntity, BinarySensorEntity):
    """Unavailable while the room's sensors are offline, since off would read as "all clear"."""

    _domain = Platform.BINARY_SENSOR

    @property
    @override
    def available(self) -> bool:
        return super().available and self.room.now.status != OFFLINE


class RoomOccupancy(SensedEntity):
    _attr_device_class = BinarySensorDeviceClass.OCCUPANCY

    @property
    @override
    def is_on(self) -> bool:
        return self.room.now.status != EMPTY


class SensedNode[T: Node](NodeEntity[T], SensedEntity):
    @property
    @override
    def is_on(self) -> bool:
        return self.node.id in self.room.now.on


class ZoneOccupancy(SensedNode[Node]):
    _attr_device_class = BinarySensorDeviceClass.OCCUPANCY
    _attr_translation_key = "zone"


class ActivityUnderWay(SensedNode[Activity]):
    _attr_translation_key = "activity"
    _unrecorded_attributes = frozenset({"reliability", "answers", "answers_needed", "confused_with", "merged"})

    @property
    @override
    def name(self) -> str:
        return self.node_name

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any]:
        activity = self.node
        return {
            "reliability": None if activity.reliability is None else round(activity.reliability, 2),
            "answers": activity.answers,
            "answers_needed": activity.answers_needed,
            "confused_with": self.room.name_of(activity.confused_with),
            "merged": activity.merged,
        }
