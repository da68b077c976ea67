"""The switches of all features."""

from typing import Any, override

from homeassistant.components.switch import SwitchEntity
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .care.switches import AWAY, VISITOR
from .coordinator import HomeCoordinator, HomeEntry
from .entity import HomeEntity
from .listening import LISTENING
from .switches import Switch, async_add_when
from .teaching.entities import TEACHING

PARALLEL_UPDATES = 0

SWITCHES = [AWAY, VISITOR, TEACHING, LISTENING]


async def async_setup_entry(
    hass: HomeAssistant, entry: HomeEntry, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    for switch in SWITCHES:
        async_add_when(switch.exists, HomeSwitch(entry.runtime_data, switch), async_add_entities)


class HomeSwitch(HomeEntity, SwitchEntity):
    entity_description: Switch

    def __init__(self, coordinator: HomeCoordinator, description: Switch) -> None:
        super().__init__(coordinator, description.key)
        self.entity_description, self._attr_translation_key = description, description.key

    @property
    @override
    def available(self) -> bool:
        return super().available and self.entity_description.exists(self.coordinator.data)

    @property
    @override
    def is_on(self) -> bool:
        return self.entity_description.is_on(self.coordinator.data)

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any]:
        return self.entity_description.attributes(self.coordinator.data)

    @override
    async def async_turn_on(self, **kwargs: Any) -> None:
        await self.entity_description.turn(self.coordinator.client, True)

    @override
    async def async_turn_off(self, **kwargs: Any) -> None:
        await self.entity_description.turn(self.coordinator.client, False)
