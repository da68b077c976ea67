"""The latest sign of life, with the day so far and the learned habits in words, for a caregiver's dashboard."""

from typing import override

from homeassistant.components.sensor import SensorDeviceClass, SensorEntity
from homeassistant.core import callback

from ..entity import HomeEntity
from ..errors import EngineError
from .names import room_name


class LastSignOfLife(HomeEntity, SensorEntity):
    """Polled, or each movement in the home would be a row in the recorder."""

    _attr_device_class = SensorDeviceClass.TIMESTAMP
    _attr_translation_key = "last_sign"
    _unrecorded_attributes = frozenset({"today", "habits"})
    _answered = False
    _alerts: object = None

    @property
    @override
    def should_poll(self) -> bool:
        return True

    @property
    @override
    def available(self) -> bool:
        return super().available and self._answered

    @override
    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        self._handle_coordinator_update()

    @callback
    @override
    def _handle_coordinator_update(self) -> None:
        """The day's lines tell of alerts, and must not contradict one that is on."""
        if self._alerts is not self.coordinator.alerts.by_id:
            self._alerts = self.coordinator.alerts.by_id
            self.async_schedule_update_ha_state(force_refresh=True)

    @override
    async def async_update(self) -> None:
        try:
            summary, habits = await self.coordinator.care.summary(), await self.coordinator.care.habits()
        except EngineError:
            self._answered = False
            return
        sign, self._answered = summary.last_sign, True
        self._attr_native_value = sign.time if sign else None
        self._attr_extra_state_attributes = {
            "room": sign and room_name(self.hass, self.coordinator.config_entry, sign.room),
            "today": [line.text for line in summary.lines],
            "habits": [habit.text for habit in habits],
        }
