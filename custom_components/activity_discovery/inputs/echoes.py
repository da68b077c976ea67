"""What an automation switches on because of an activity is an echo of the engine's own output, and reads as off."""

from collections import deque
from collections.abc import Callable
from functools import partial

from homeassistant.components.automation import EVENT_AUTOMATION_TRIGGERED, entities_in_automation
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import (
    ATTR_DOMAIN,
    ATTR_ENTITY_ID,
    ATTR_SERVICE,
    ATTR_SERVICE_DATA,
    EVENT_CALL_SERVICE,
    EVENT_STATE_CHANGED,
    STATE_OFF,
    STATE_UNAVAILABLE,
    STATE_UNKNOWN,
    Platform,
)
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, HomeAssistant, callback, split_entity_id
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_call_later
from homeassistant.helpers.target import TargetSelection, async_extract_referenced_entity_ids

from ..memory import Memory
from .choice import SWITCHED, meters_of

LAG_SECONDS = 30
"""How long a device may take to report that it is on, and its meter that it is off again."""

_IDLE = {STATE_OFF, "idle", "standby", "paused"}
_STOPPING = {"turn_off", "media_stop", "media_pause"}


class Echoes:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, on_change: Callable[[list[str]], None]) -> None:
        """`on_change` is given the entities that begin or cease to be hidden."""
        self._hass, self._entry, self._on_change = hass, entry, on_change
        self._memory = Memory(hass, entry, "echoes", lambda: dict.fromkeys(self._driven))
        self._runs: deque[str] = deque(maxlen=1000)
        """The contexts of automations that ran because of the engine."""
        self._hidden: dict[str, list[str]] = {}
        """Each switched entity's meters, and itself."""
        self._driven: set[str] = set()
        self._timers: dict[str, CALLBACK_TYPE] = {}

    async def async_start(self) -> None:
        for entity_id in await self._memory.async_load(dict):
            self._claim(entity_id)
        bus = self._hass.bus
        for stop in (
            bus.async_listen(EVENT_AUTOMATION_TRIGGERED, self._note_run),
            bus.async_listen(EVENT_CALL_SERVICE, self._note_call),
            bus.async_listen(EVENT_STATE_CHANGED, self._note_state, self._is_driven),
            self._stop_timers,
        ):
            self._entry.async_on_unload(stop)

    def shown(self, entity_id: str, state: str) -> str:
        if state in (STATE_UNAVAILABLE, STATE_UNKNOWN) or not any(entity_id in ids for ids in self._hidden.values()):
            return state
        return "0" if split_entity_id(entity_id)[0] == Platform.SENSOR else STATE_OFF

    @callback
    def _note_run(self, event: Event) -> None:
        own = {
            one.entity_id for one in er.async_entries_for_config_entry(er.async_get(self._hass), self._entry.entry_id)
        }
        causes = {state.context.id for state in map(self._hass.states.get, own) if state}.union(self._runs)
        named = entities_in_automation(self._hass, event.data[ATTR_ENTITY_ID])
        if event.context.parent_id in causes or own.intersection(named):
            self._runs.append(event.context.id)

    @callback
    def _note_call(self, event: Event) -> None:
        domain = event.data[ATTR_DOMAIN]
        if domain in SWITCHED and event.data[ATTR_SERVICE] not in _STOPPING and event.context.id in self._runs:
            found = async_extract_referenced_entity_ids(self._hass, TargetSelection(event.data[ATTR_SERVICE_DATA]))
            for entity_id in found.referenced | found.indirectly_referenced:
                state = self._hass.states.get(entity_id)
                # Events wait their turn, so a quick device may be on already.
                if (
                    state
                    and state.domain == domain
                    and (state.state in _IDLE or state.last_changed >= event.time_fired)
                ):
                    self._claim(entity_id)

    @callback
    def _is_driven(self, data: EventStateChangedData) -> bool:
        return data["entity_id"] in self._driven

    @callback
    def _note_state(self, event: Event[EventStateChangedData]) -> None:
        entity_id = event.data["entity_id"]
        if not self._is_idle(entity_id):
            self._stop_timer(entity_id)
        elif entity_id not in self._timers:
            self._driven.discard(entity_id)
            self._release_later(entity_id)

    def _claim(self, entity_id: str) -> None:
        self._driven.add(entity_id)
        self._hidden[entity_id] = [entity_id, *meters_of(self._hass, entity_id)]
        if self._is_idle(entity_id):
            self._release_later(entity_id)
        self._changed(self._hidden[entity_id])

    def _release_later(self, entity_id: str) -> None:
        self._stop_timer(entity_id)
        self._timers[entity_id] = async_call_later(self._hass, LAG_SECONDS, partial(self._release, entity_id))

    @callback
    def _release(self, entity_id: str, _: object) -> None:
        del self._timers[entity_id]
        self._driven.discard(entity_id)
        self._changed(self._hidden.pop(entity_id))

    def _changed(self, entity_ids: list[str]) -> None:
        # After a restart, what is still on would otherwise bring its activity back.
        self._memory.save()
        self._on_change(entity_ids)

    def _is_idle(self, entity_id: str) -> bool:
        return (state := self._hass.states.get(entity_id)) is not None and state.state in _IDLE

    def _stop_timer(self, entity_id: str) -> None:
        if stop := self._timers.pop(entity_id, None):
            stop()

    @callback
    def _stop_timers(self) -> None:
        for entity_id in list(self._timers):
            self._stop_timer(entity_id)
