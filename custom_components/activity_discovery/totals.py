"""When each activity was last seen, and how long it has taken today. Both are disabled by default."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import override
from urllib.parse import urlencode

from homeassistant.components.sensor import SensorDeviceClass, SensorEntity, SensorStateClass
from homeassistant.const import Platform, UnitOfTime
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.event import async_track_time_change
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator, UpdateFailed
from homeassistant.util import dt as dt_util

from .care.models import Moment
from .client import list_parser
from .const import LOGGER
from .coordinator import HomeCoordinator
from .entity import NodeEntity
from .errors import EngineError
from .models import Activity, Room


@dataclass(frozen=True)
class Total:
    id: str
    last_seen: Moment
    seconds: float


_TOTALS = list_parser(Total)


class DayTotals(DataUpdateCoordinator[dict[str, Total]]):
    """By activity. The engine is asked only while one of the sensors that need them is enabled."""

    def __init__(self, home: HomeCoordinator) -> None:
        hass, entry = home.hass, home.config_entry
        super().__init__(hass, LOGGER, config_entry=entry, name="day totals", update_interval=timedelta(minutes=1))
        self._client, self.data = home.client, {}
        self.day_start: datetime | None = None
        entry.async_on_unload(async_dispatcher_connect(hass, home.episodes, self._async_catch_up))
        entry.async_on_unload(async_track_time_change(hass, self._async_catch_up, hour=0, minute=0, second=0))

    @property
    def is_known(self) -> bool:
        return self.last_update_success and self.day_start is not None

    async def _async_catch_up(self, _: object) -> None:
        if self._listeners:
            await self.async_request_refresh()

    @override
    async def _async_update_data(self) -> dict[str, Total]:
        start = dt_util.start_of_local_day()
        query = urlencode({"start": start.isoformat()})
        try:
            totals = await self._client.request("GET", f"episodes/totals?{query}", _TOTALS)
        except EngineError as error:
            raise UpdateFailed(str(error)) from error
        self.day_start = start
        return {total.id: total for total in totals}


class TotalSensor(NodeEntity[Activity], SensorEntity):
    _domain = Platform.SENSOR
    _attr_entity_registry_enabled_default = False

    def __init__(self, coordinator: HomeCoordinator, room: Room, activity: Activity, totals: DayTotals) -> None:
        key = str(self.translation_key)
        super().__init__(coordinator, room, activity, f"{activity.name} {key}", f"{activity.id}_{key}")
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
        return round(self.total.seconds / 60, 1) if self.total else 0.0

    @property
    @override
    def last_reset(self) -> datetime | None:
        return self._totals.day_start
