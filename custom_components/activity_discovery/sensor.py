"""Each room's current activity, each activity's totals, the waiting questions and the latest sign of life."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any, override

from homeassistant.components.sensor import SensorDeviceClass, SensorEntity
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .appearing import async_add_as_discovered
from .care.day import LastSignOfLife
from .coordinator import HomeCoordinator, HomeEntry
from .entity import HomeEntity, RoomEntity
from .models import STATUSES, Room
from .teaching.entities import async_add_counts
from .totals import DayTotals, LastSeen, TimeToday

PARALLEL_UPDATES = 0
SCAN_INTERVAL = timedelta(minutes=10)


async def async_setup_entry(
    hass: HomeAssistant, entry: HomeEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    totals = DayTotals(entry.runtime_data)

    def entities_of(home: HomeCoordinator, room: Room) -> Iterator[RoomEntity]:
        yield CurrentActivity(home, room, "activity")
        for activity in room.activities:
            yield LastSeen(home, room, activity, totals)
            yield TimeToday(home, room, activity, totals)

    home = entry.runtime_data
    async_add_entities([WaitingQuestions(home, "questions"), LastSignOfLife(home)])
    async_add_counts(home, async_add_entities)
    async_add_as_discovered(entry, async_add_entities, entities_of)


class WaitingQuestions(HomeEntity, SensorEntity):
    _attr_translation_key = "questions"

    @property
    @override
    def native_value(self) -> int:
        return self.coordinator.data.questions


class CurrentActivity(RoomEntity, SensorEntity):
    """The activity's name or, when there is none, why not. As an enum, editors can list the choices."""

    _domain = Platform.SENSOR
    _attr_device_class = SensorDeviceClass.ENUM
    _attr_translation_key = "activity"

    @property
    @override
    def native_value(self) -> str:
        return self.room.name_of(self.room.now.activity) or self.room.now.status

    @property
    @override
    def options(self) -> list[str]:
        names = sorted(activity.name for activity in self.room.activities if activity.current)
        return list(dict.fromkeys([*names, *STATUSES, self.native_value]))

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any]:
        now = self.room.now
        return {"status": now.status, "activity_id": now.activity, "zone": self.room.name_of(now.zone)}
