"""Tells which alerts may be on only because Home Assistant or the engine is restarting."""

from datetime import timedelta

from homeassistant.core import HomeAssistant, callback

from ..clock import uptime
from .models import Alert

_SETTLING = timedelta(seconds=10)  # The engine takes every entity for lost until it has their states again.
_LOADING = timedelta(minutes=2)  # Zigbee, MQTT and the like bring their entities back well after the start.
_RESTARTING = timedelta(minutes=3)  # Apps start after Home Assistant, and an update takes a while.


class Doubts:
    def __init__(self) -> None:
        self._started: timedelta | None = None
        self._lost = uptime()
        self._found_on: dict[str, timedelta] = {}

    @callback
    def note_start(self, _: HomeAssistant) -> None:
        self._started = uptime()

    def note_connection(self, alerts: list[Alert]) -> None:
        """Each occurrence is doubted once, or a connection that keeps dropping would hide it for ever."""
        self._found_on = {one.key: self._found_on.get(one.key, uptime()) for one in alerts if one.on}

    def note_loss(self) -> None:
        self._lost = uptime()

    @property
    def lost_for(self) -> timedelta:
        return uptime() - self._lost

    @property
    def engine_may_be_starting(self) -> bool:
        return min(self.lost_for, self._running_for) < _RESTARTING

    def applies_to(self, alert: Alert) -> bool:
        if alert.kind == "sensor_offline" and self._running_for < _LOADING:
            return True
        found = self._found_on.get(alert.key)
        return found is not None and min(uptime() - found, self._running_for) < _SETTLING

    @property
    def _running_for(self) -> timedelta:
        return uptime() - self._started if self._started else timedelta()
