"""When each activity was last seen, and how long it has taken today. Both are disabled by default."""

from datetime import datetime
from typing import override

from homeassistant.components.sensor import SensorDeviceClass, SensorEntity, SensorStateClass
from homeassistant.const import Platform, UnitOfTime

from ..coordinator import HomeCoordinator
from ..entity import NodeEntity
from ..models import Activity, Room
from .client import DayTotals, Total


class TotalSensor(NodeEntity[Activity], SensorEntity):
    _domain = Platform.SENSOR
    _attr_entity_registry_enabled_default = False

    def __init__(self, coordinator: HomeCoordinator, room: Room, activity: Activity, totals: DayTotals) -> None:
        key = str(self.translation_key)
        super().__init__(coordinator, room, activity, f"{activity.id}_{key}", f"{activity.name} {key}")
        self._totals = totals

    @property
    def total(self) -> Total | None:
        return self._totals.data.get(self.node.id)

    @property
    @override
    def available(self) -> bool:
        return super().available and self._totals.is_known

    @override
    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        self.async_on_remove(self._totals.async_add_listener(self._handle_coordinator_update))
        await self._totals.async_request_refresh()

    @override
    async def async_update(self) -> None:
        await self._totals.async_refresh()


class LastSeen(TotalSensor):
    _attr_device_class = SensorDeviceClass.TIMESTAMP
    _attr_translation_key = "last_seen"

    @property
    @override
    def native_value(self) -> datetime | None:
        return self.total.last_seen if self.total else None


class TimeToday(TotalSensor):
    _attr_device_class = SensorDeviceClass.DURATION
    _attr_native_unit_of_measurement = UnitOfTime.MINUTES
    _attr_state_class = SensorStateClass.TOTAL
    _attr_suggested_display_precision = 0
    _attr_translation_key = "today"

    @property
    @override
    def native_value(self) -> float:
        return round(self.total.seconds / 60, 1) if self.total else 0

    @property
    @override
    def last_reset(self) -> datetime | None:
        return self._totals.day_start
