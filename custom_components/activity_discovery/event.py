"""The start and end of each episode in a room."""

from datetime import timedelta
from typing import override

from homeassistant.components.event import EventEntity
from homeassistant.const import ATTR_ENTITY_ID, Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .appearing import async_add_as_discovered
from .const import DOMAIN
from .coordinator import HomeCoordinator, HomeEntry
from .entity import RoomEntity
from .models import Episode, Room

PARALLEL_UPDATES = 0

EPISODE_EVENT = f"{DOMAIN}_episode_ended"


async def async_setup_entry(
    hass: HomeAssistant, entry: HomeEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    async_add_as_discovered(entry, async_add_entities, lambda home, room: [EpisodeEvents(home, room)])


class EpisodeEvents(RoomEntity, EventEntity):
    _domain = Platform.EVENT
    _attr_translation_key = "episode"
    _unrecorded_attributes = frozenset({"episode_id", "start", "end"})

    def __init__(self, coordinator: HomeCoordinator, room: Room) -> None:
        super().__init__(coordinator, room, "episode")
        self._attr_event_types = ["started", "ended"]

    @override
    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        self.async_on_remove(async_dispatcher_connect(self.hass, self.coordinator.episodes, self._report))

    @callback
    def _report(self, episode: Episode) -> None:
        if episode.room != self.room.id or episode.event not in self.event_types:
            return
        details = {
            "episode_id": episode.id,
            "activity": episode.activity,
            "activity_id": episode.activity_id,
            "zone": episode.zone,
            "start": episode.start.isoformat(),
            "end": episode.end and episode.end.isoformat(),
            "reason": episode.reason,
        }
        self._trigger_event(episode.event, details)
        self._handle_coordinator_update()
        if episode.end:
            # The recorder stores equal data once, so it has no times or ids.
            minutes = max(1, round((episode.end - episode.start) / timedelta(minutes=1)))
            data = {ATTR_ENTITY_ID: self.entity_id, "activity": episode.activity, "minutes": minutes}
            self.hass.bus.async_fire(EPISODE_EVENT, data)
