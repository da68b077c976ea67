"""The latest sign of life, with the day so far and the learned habits in words, for a caregiver's dashboard."""

import asyncio
from typing import override

from homeassistant.components.sensor import SensorDeviceClass, SensorEntity
from homeassistant.core import callback

from ..coordinator import HomeCoordinator
from ..entity import HomeEntity
from ..errors import EngineError
from .names import room_name


class LastSignOfLife(HomeEntity, SensorEntity):
    """Polled, or each movement in the home would be a row in the recorder."""

    _attr_device_class = SensorDeviceClass.TIMESTAMP
    _attr_translation_key = "last_sign"
    _unrecorded_attributes = frozenset({"today", "habits"})
    _answered = False
    _news: object = None

    def __init__(self, coordinator: HomeCoordinator) -> None:
        super().__init__(coordinator, "last_sign")
        self._turn = asyncio.Lock()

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
        coordinator = self.coordinator
        before, self._news = self._news, (coordinator.alerts.by_id, coordinator.last_update_success)
        if self._news != before:
            # A forced update would be dropped while another is under way.
            coordinator.config_entry.async_create_background_task(self.hass, self._async_show_news(), "sum up the day")

    async def _async_show_news(self) -> None:
        await self.async_update()
        self.async_write_ha_state()

    @override
    async def async_update(self) -> None:
        try:
            async with self._turn:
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
