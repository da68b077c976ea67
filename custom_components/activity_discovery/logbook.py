"""Logbook entries: how long each episode took, and what became of each alert."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from homeassistant.components.logbook import LOGBOOK_ENTRY_ENTITY_ID, LOGBOOK_ENTRY_MESSAGE, LOGBOOK_ENTRY_NAME
from homeassistant.const import ATTR_ENTITY_ID
from homeassistant.core import Event, HomeAssistant, callback

from .care.journal import ALERT_EVENT
from .const import DOMAIN
from .event import EPISODE_EVENT
from .texts import say, say_activity, say_duration


@callback
def async_describe_events(
    hass: HomeAssistant, async_describe_event: Callable[[str, str, Callable[[Event], dict[str, Any]]], None]
) -> None:
    @callback
    def describe_episode(event: Event) -> dict[str, Any]:
        message = say(hass, "log_episode", duration=say_duration(hass, timedelta(minutes=event.data["minutes"])))
        return _entry(event, say_activity(hass, event.data["activity"]), message)

    @callback
    def describe_alert(event: Event) -> dict[str, Any]:
        return _entry(event, event.data["title"], say(hass, f"log_{event.data['type']}", **event.data))

    async_describe_event(DOMAIN, EPISODE_EVENT, describe_episode)
    async_describe_event(DOMAIN, ALERT_EVENT, describe_alert)


def _entry(event: Event, name: str, message: str) -> dict[str, Any]:
    return {
        LOGBOOK_ENTRY_NAME: name,
        LOGBOOK_ENTRY_MESSAGE: message,
        LOGBOOK_ENTRY_ENTITY_ID: event.data[ATTR_ENTITY_ID],
    }
