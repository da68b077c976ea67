"""λ: how readily similar activities are shown as one."""

from typing import override

from homeassistant.components.number import NumberEntity, NumberMode
from homeassistant.const import EntityCategory
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .coordinator import HomeEntry
from .entity import HomeEntity

PARALLEL_UPDATES = 1


async def async_setup_entry(
    hass: HomeAssistant, entry: HomeEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    async_add_entities([Granularity(entry.runtime_data, "granularity")])


class Granularity(HomeEntity, NumberEntity):
    _attr_entity_category = EntityCategory.CONFIG
    _attr_mode = NumberMode.SLIDER
    _attr_native_max_value = 1
    _attr_native_min_value = 0
    _attr_native_step = 0.01
    _attr_translation_key = "granularity"

    @property
    @override
    def native_value(self) -> float:
        return self.coordinator.data.granularity

    @override
    async def async_set_native_value(self, value: float) -> None:
        await self.coordinator.client.change_settings({"granularity": value})
