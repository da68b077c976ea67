"""Each room's episodes, as a calendar."""

from datetime import datetime, timedelta
from typing import override
from urllib.parse import urlencode

from homeassistant.components.calendar import CalendarEntity, CalendarEvent
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util import dt as dt_util

from .appearing import async_add_as_discovered
from .client import list_parser
from .coordinator import HomeCoordinator, HomeEntry
from .entity import RoomEntity
from .models import Episode, Room
from .texts import say_activity

PARALLEL_UPDATES = 0

_EPISODES = list_parser(Episode)
_LOOK_AHEAD = timedelta(hours=1)  # An event under way must have an end too. Each new one is a row in the recorder.


async def async_setup_entry(
    hass: HomeAssistant, entry: HomeEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    async_add_as_discovered(entry, async_add_entities, lambda home, room: [EpisodeCalendar(home, room)])


class EpisodeCalendar(RoomEntity, CalendarEntity):
    _domain = Platform.CALENDAR
    _attr_translation_key = "episodes"
    _unrecorded_attributes = frozenset({"start_time", "end_time"})

    def __init__(self, coordinator: HomeCoordinator, room: Room) -> None:
        super().__init__(coordinator, room, "episodes")
        self._activity, self._since = room.now.activity, dt_util.utcnow()

    @property
    @override
    def event(self) -> CalendarEvent | None:
        if not (name := self.room.name_of(self._activity)):
            return None
        now = dt_util.utcnow()
        steps = max(0, (now - self._since) // _LOOK_AHEAD) + 1
        return CalendarEvent(min(self._since, now), self._since + steps * _LOOK_AHEAD, say_activity(self.hass, name))

    @override
    async def async_get_events(
        self, hass: HomeAssistant, start_date: datetime, end_date: datetime
    ) -> list[CalendarEvent]:
        query = urlencode({"room": self.room.id, "start": start_date.isoformat(), "end": end_date.isoformat()})
        episodes = await self.coordinator.client.request("GET", f"episodes?{query}", _EPISODES)
        events = (_event_of(hass, episode) for episode in episodes)
        return [event for event in events if event.end_datetime_local > start_date]

    @callback
    @override
    def _handle_coordinator_update(self) -> None:
        if self._activity != self.room.now.activity:
            self._activity, self._since = self.room.now.activity, dt_util.utcnow()
        super()._handle_coordinator_update()

    @override
    def _shown(self) -> tuple[object, ...]:
        return self.available, self.room.name_of(self._activity), self.room.now.on


def _event_of(hass: HomeAssistant, episode: Episode) -> CalendarEvent:
    start, end = episode.start, episode.end or max(episode.start, dt_util.utcnow())
    return CalendarEvent(start, end, say_activity(hass, episode.activity), location=episode.zone, uid=episode.id)
