"""Sends the engine what the recorder has and it lacks, in pieces that neither side waits long for."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from homeassistant.components.recorder import get_instance
from homeassistant.components.recorder.db_schema import RecorderRuns
from homeassistant.components.recorder.history import state_changes_during_period
from homeassistant.components.recorder.models import process_timestamp
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import session_scope

from ..client import EngineClient
from .choice import reading

ROWS_PER_PIECE = 4000
_FIRST_DAYS, _MOST_DAYS = 2, 30
_TIMEOUT = 120  # The engine may be storing an import.
_INSTANT = timedelta(milliseconds=1)  # The recorder passes over a change that falls exactly on the start.

type _Span = tuple[datetime, datetime]


async def async_send_past(hass: HomeAssistant, client: EngineClient, units: Mapping[str, str]) -> None:
    """The last days come first, so that a large history does not hold up the first questions."""
    recorder = get_instance(hass)
    if not await recorder.async_db_ready:
        return
    await recorder.async_block_till_done()
    downtimes = await recorder.async_add_executor_job(_downtimes, hass)
    for days in (_FIRST_DAYS, _MOST_DAYS):
        for gap in await client.request("GET", f"past/gaps?days={days}", list, seconds=_TIMEOUT):
            start, end = (datetime.fromisoformat(gap[edge]) for edge in ("start", "end"))
            wanted = {entity_id: units.get(entity_id, "") for entity_id in gap["entities"]}
            while start < end:
                piece, start = await recorder.async_add_executor_job(_piece, hass, wanted, start, end, downtimes)
                if piece["states"]:
                    await client.request("POST", "past", lambda _: None, piece, _TIMEOUT)
        await client.request("POST", "past/done", lambda _: None, seconds=_TIMEOUT)


def _downtimes(hass: HomeAssistant) -> list[_Span]:
    """When Home Assistant was stopped. In the recorder, states seem to hold throughout."""
    with session_scope(hass=hass, read_only=True) as session:
        runs = session.query(RecorderRuns.start, RecorderRuns.end).order_by(RecorderRuns.start).all()
    return [(process_timestamp(run.end), process_timestamp(later.start)) for run, later in pairwise(runs) if run.end]


def _piece(
    hass: HomeAssistant, units: Mapping[str, str], start: datetime, end: datetime, downtimes: list[_Span]
) -> tuple[dict[str, Any], datetime]:
    """As much of a span as fits in one piece, and where the next begins."""
    limit, rows = ROWS_PER_PIECE // len(units), dict[str, dict[datetime, str]]()
    for entity_id, unit in units.items():
        found = state_changes_during_period(hass, start, end, entity_id, no_attributes=not unit, limit=limit)
        if states := found.get(entity_id):
            rows[entity_id] = {state.last_updated: reading(state, unit) for state in states}
            end = max(rows[entity_id]) if len(states) >= limit else end
    texts = {}
    for entity_id, own in rows.items():
        first = min(own)
        own.update({max(stop, start): STATE_UNAVAILABLE for stop, restart in downtimes if restart > start})
        texts[entity_id] = [(time.isoformat(), state) for time, state in own.items() if first <= time <= end]
    return {"start": start.isoformat(), "end": end.isoformat(), "states": texts}, end + _INSTANT
