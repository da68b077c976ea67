"""Buttons for caregivers. Both work while the engine is unreachable."""

from typing import override

from homeassistant.components.button import ButtonEntity
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .care.lifeline import async_send_test
from .coordinator import HomeEntry
from .entity import HomeEntity

PARALLEL_UPDATES = 0


async def async_setup_entry(
    hass: HomeAssistant, entry: HomeEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    async_add_entities([AcknowledgeAll(entry.runtime_data, "acknowledge"), SendTest(entry.runtime_data, "test")])


class CareButton(HomeEntity, ButtonEntity):
    @property
    @override
    def available(self) -> bool:
        return True


class AcknowledgeAll(CareButton):
    _attr_translation_key = "acknowledge"

    @override
    async def async_press(self) -> None:
        for alert in self.coordinator.alerts.by_id.values():
            await self.coordinator.alerts.async_acknowledge(alert, self._context)


class SendTest(CareButton):
    _attr_translation_key = "test"

    @override
    async def async_press(self) -> None:
        await async_send_test(self.hass, self.coordinator.config_entry)
