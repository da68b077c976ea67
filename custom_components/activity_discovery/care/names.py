"""What alerts and their rooms are called."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar

from ..texts import say
from .models import Alert


def unique_id_of(entry: ConfigEntry, alert_id: str) -> str:
    return str(entry.runtime_data.identifier("alert", alert_id))


def alert_name(hass: HomeAssistant, kind: str, subject: str = "") -> str:
    """A newer engine may have kinds with no text here."""
    subject = subject or say(hass, "appliance")
    return say(hass, f"alert_{kind}", subject=subject) or kind.replace("_", " ").capitalize()


def alert_title(hass: HomeAssistant, entry: ConfigEntry, alert: Alert) -> str:
    name = alert_name(hass, alert.kind, alert.subject)
    return say(hass, "in_room", what=name, room=room_name(hass, entry, alert.room)) if alert.room else name


def room_name(hass: HomeAssistant, entry: ConfigEntry, room_id: str) -> str:
    """A room may be watched without being learned from, and learned from without being an area."""
    room = entry.runtime_data.data.room(room_id) or ar.async_get(hass).async_get_area(room_id)
    return str(room.name) if room else room_id
