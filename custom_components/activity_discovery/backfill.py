"""Sends the engine what the recorder has and it lacks, in pieces that neither side waits long for."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.db_schema import RecorderRuns
from homeassistant.components.recorder.history import state_changes_during_period
from homeassistant.components.recorder.models import process_timestamp
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import session_scope

from .client import EngineClient
from .inputs import reading

ROWS_PER_PIECE = 4000
_FIRST_DAYS, _MOST_DAYS = 2, 30
_TIMEOUT = 120  # The engine may be storing an import.


async def async_send_past(hass: HomeAssistant, client: EngineClient, units: Mapping[str, str]) -> None:
    """The last days come first, so that a large history does not hold up the first questions."""
    recorder = get_instance(hass)
    if not await recorder.async_db_ready:
        return
    await recorder.async_block_till_done()
    stops = await recorder.async_add_executor_job(_stops, hass)
    for days in (_FIRST_DAYS, _MOST_DAYS):
        for gap in await client.request("GET", f"past/gaps?days={days}", list, seconds=_TIMEOUT):
            start, end = (datetime.fromisoformat(gap[edge]) for edge in ("start", "end"))
            wanted = {entity_id: units.get(entity_id, "") for entity_id in gap["entities"]}
            while start < end:
                piece, start = await recorder.async_add_executor_job(_piece, hass, wanted, start, end, stops)
                if piece["states"]:
                    await client.request("POST", "past", lambda _: None, piece, _TIMEOUT)
        await client.request("POST", "past/done", lambda _: None, seconds=_TIMEOUT)


def _stops(hass: HomeAssistant) -> list[datetime]:
    """When Home Assistant stopped. The recorder does not note that states ceased to be known then."""
    with session_scope(hass=hass, read_only=True) as session:
        return [process_timestamp(end) for (end,) in session.query(RecorderRuns.end) if end]


def _piece(
    hass: HomeAssistant, units: Mapping[str, str], start: datetime, end: datetime, stops: list[datetime]
) -> tuple[dict[str, Any], datetime]:
    """As much of a span as fits in one piece, and where that ends."""
    limit, rows = ROWS_PER_PIECE // len(units), dict[str, list[tuple[datetime, str]]]()
    for entity_id, unit in units.items():
        found = state_changes_during_period(hass, start, end, entity_id, no_attributes=not unit, limit=limit)
        if states := sorted(found.get(entity_id, ()), key=lambda state: state.last_updated):
            end = states[-1].last_updated if len(states) >= limit else end
            rows[entity_id] = [(state.last_updated, reading(state, unit)) for state in states]
    lost = [(stop, STATE_UNAVAILABLE) for stop in stops]
    texts = {
        entity_id: [(time.isoformat(), state) for time, state in own + lost if own[0][0] <= time <= end]
        for entity_id, own in rows.items()
    }
    return {"start": start.isoformat(), "end": end.isoformat(), "states": texts}, end
