"""Puts what becomes of each alert on the event bus, for the logbook and for automations."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import ATTR_ENTITY_ID, Platform
from homeassistant.core import Context, HomeAssistant, callback
from homeassistant.helpers import entity_registry as er

from ..const import DOMAIN
from .models import Alert
from .names import alert_title, unique_id_of

ALERT_EVENT = f"{DOMAIN}_alert"


class Journal:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self._hass, self._entry = hass, entry

    @callback
    def note_change(self, before: Alert | None, alert: Alert, context: Context | None) -> None:
        if alert.snoozed_until and not (before and before.snoozed_until == alert.snoozed_until):
            self.note("snoozed", alert, until=alert.snoozed_until.isoformat())
        elif not alert.on:
            if before and before.on:
                self.note("over", alert)
        elif not before or before.key != alert.key:
            self.note("raised", alert)
        elif alert.acknowledged and not before.acknowledged:
            self.note("acknowledged", alert, context)

    @callback
    def note(self, what: str, alert: Alert, context: Context | None = None, **details: str) -> None:
        unique_id = unique_id_of(self._entry, alert.id)
        data = {
            "type": what,
            ATTR_ENTITY_ID: er.async_get(self._hass).async_get_entity_id(Platform.BINARY_SENSOR, DOMAIN, unique_id),
            "kind": alert.kind,
            "title": alert_title(self._hass, self._entry, alert),
            "reason": alert.why,
            "urgent": alert.urgent,
        }
        self._hass.bus.async_fire(ALERT_EVENT, data | details, context=context)
