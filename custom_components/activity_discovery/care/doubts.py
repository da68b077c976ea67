"""Tells which alerts may be on only because Home Assistant itself was away."""

from datetime import datetime, timedelta

from homeassistant.core import HomeAssistant, callback
from homeassistant.util import dt as dt_util

from .models import Alert

_SETTLING = timedelta(seconds=10)  # The engine takes every entity for lost until it has their states again.
_LOADING = timedelta(minutes=2)  # Zigbee, MQTT and the like bring their entities back well after the start.


class Doubts:
    def __init__(self) -> None:
        self._started: datetime | None = None
        self._found_on: dict[str, datetime] = {}

    @callback
    def note_start(self, _: HomeAssistant) -> None:
        self._started = dt_util.utcnow()

    def note_connection(self, alerts: list[Alert]) -> None:
        """Each occurrence is doubted once, or a connection that keeps dropping would hide it for ever."""
        now = dt_util.utcnow()
        self._found_on = {one.occurrence: self._found_on.get(one.occurrence, now) for one in alerts if one.on}

    def applies_to(self, alert: Alert) -> bool:
        now, found = dt_util.utcnow(), self._found_on.get(alert.occurrence)
        started = self._started or now
        if alert.kind == "sensor_offline" and now < started + _LOADING:
            return True
        return found is not None and now < max(found, started) + _SETTLING
