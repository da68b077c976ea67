"""Sends the chosen entities' states to the engine, which holds no Home Assistant credentials."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import STATE_UNAVAILABLE
from homeassistant.core import CALLBACK_TYPE, Event, EventStateChangedData, HomeAssistant, State, callback
from homeassistant.helpers.event import async_track_state_change_event

from .client import Stream


@callback
def async_forward_states(
    hass: HomeAssistant, entry: ConfigEntry, stream: Stream, entity_ids: list[str]
) -> CALLBACK_TYPE:
    """Send every state now and each change after, until the returned function is called."""

    @callback
    def send(states: dict[str, str]) -> None:
        # Tasks start eagerly, which keeps the changes in order.
        entry.async_create_background_task(hass, stream.send_states(states), "forward states")

    @callback
    def send_change(event: Event[EventStateChangedData]) -> None:
        if (value := _value(event.data["new_state"])) != _value(event.data["old_state"]):
            send({event.data["entity_id"]: value})

    send({entity_id: _value(hass.states.get(entity_id)) for entity_id in entity_ids})
    return async_track_state_change_event(hass, entity_ids, send_change)


def _value(state: State | None) -> str:
    return state.state if state else STATE_UNAVAILABLE
