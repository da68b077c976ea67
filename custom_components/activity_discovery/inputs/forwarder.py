"""Sends the chosen entities' states, past and present, to the engine, which holds no Home Assistant credentials."""

import asyncio
from collections.abc import Callable, Iterable

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import Event, EventStateChangedData, HomeAssistant, callback, valid_entity_id
from homeassistant.helpers.event import async_track_state_change_event
from sqlalchemy.exc import SQLAlchemyError

from ..client import EngineClient, Stream
from ..const import LOGGER
from ..errors import EngineError
from ..models import Settings
from .backfill import async_send_past
from .choice import reading
from .echoes import Echoes

_RETRY_SECONDS = 300


class Forwarder:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, client: EngineClient) -> None:
        self._hass, self._entry, self._client = hass, entry, client
        self.echoes = Echoes(hass, entry, self._send)
        self._stream: Stream | None = None
        self._units: dict[str, str] = {}
        self._guarded: set[str] = set()
        self._sent: dict[str, str] = {}
        self._stops: list[Callable[[], object]] = []

    @callback
    def forward(self, stream: Stream, settings: Settings) -> None:
        """Send every state of these settings' entities now and each change after, in place of any others."""
        watched = settings["care"]["sensors"]
        units = {sensor.get("battery", ""): "" for sensor in watched}
        units |= {sensor["id"]: sensor.get("unit") or "" for sensor in (*watched, *settings["entities"])}
        units = {entity_id: unit for entity_id, unit in units.items() if valid_entity_id(entity_id)}
        # A stove is on, whatever switched it on.
        guarded = {sensor["id"] for sensor in (*watched, *settings["entities"]) if sensor.get("role")}
        if (stream, units, guarded) == (self._stream, self._units, self._guarded):
            return
        self.stop()
        self._stream, self._units, self._guarded = stream, units, guarded
        self._send(units)
        self._stops.append(async_track_state_change_event(self._hass, list(units), self._send_change))
        if "recorder" in self._hass.config.components:
            task = self._entry.async_create_background_task(self._hass, self._async_send_past(), "send the past")
            self._stops.append(task.cancel)

    @callback
    def stop(self) -> None:
        while self._stops:
            self._stops.pop()()
        self._stream, self._sent = None, {}

    @callback
    def _send_change(self, event: Event[EventStateChangedData]) -> None:
        self._send([event.data["entity_id"]])

    @callback
    def _send(self, entity_ids: Iterable[str]) -> None:
        states = {entity_id: self._state(entity_id) for entity_id in entity_ids if entity_id in self._units}
        if self._stream and (news := dict(states.items() - self._sent.items())):
            self._sent |= news
            # Tasks start eagerly, which keeps the changes in order.
            self._entry.async_create_background_task(self._hass, self._stream.send_states(news), "forward states")

    def _state(self, entity_id: str) -> str:
        state = self._hass.states.get(entity_id)
        value = reading(state, self._units[entity_id]) if state else STATE_UNAVAILABLE
        return value if entity_id in self._guarded else self.echoes.shown(entity_id, value)

    async def _async_send_past(self) -> None:
        while True:
            try:
                return await async_send_past(self._hass, self._client, self._units)
            except (EngineError, SQLAlchemyError) as error:
                LOGGER.warning("Could not send the recorder's history, and will try again: %s", error)
            await asyncio.sleep(_RETRY_SECONDS)
