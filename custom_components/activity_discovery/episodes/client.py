"""The engine's routes for past episodes, and each activity's totals."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import override
from urllib.parse import urlencode

from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.event import async_track_time_change
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator, UpdateFailed
from homeassistant.util import dt as dt_util

from ..care.models import Moment
from ..client import EngineClient, list_parser
from ..const import LOGGER
from ..coordinator import HomeCoordinator
from ..errors import EngineError
from ..models import Episode


@dataclass(frozen=True)
class Total:
    id: str
    last_seen: Moment
    seconds: float


_EPISODES, _TOTALS = list_parser(Episode), list_parser(Total)


async def async_episodes(client: EngineClient, room_id: str, start: datetime, end: datetime) -> list[Episode]:
    query = urlencode({"room": room_id, "start": start.isoformat(), "end": end.isoformat()})
    return await client.request("GET", f"episodes?{query}", _EPISODES)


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
