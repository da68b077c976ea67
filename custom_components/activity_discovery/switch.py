"""Away mode, the visitor pause, teaching by camera, and listening."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, override

from homeassistant.components.switch import SwitchEntity, SwitchEntityDescription
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .appearing import async_add_when
from .care.client import CareClient
from .client import EngineClient
from .coordinator import HomeCoordinator, HomeEntry
from .entity import HomeEntity
from .models import Snapshot
from .teaching.client import TeachingClient

PARALLEL_UPDATES = 0

_VISIT_MINUTES = 240


@dataclass(frozen=True, kw_only=True)
class Switch(SwitchEntityDescription):
    """The key is also the translation key."""

    is_on: Callable[[Snapshot], bool]
    turn: Callable[[EngineClient, bool], Awaitable[object]]
    attributes: Callable[[Snapshot], dict[str, Any]] = lambda _: {}
    exists: Callable[[Snapshot], bool] = lambda _: True
    """The switch appears once this holds, and is unavailable whenever it does not."""


SWITCHES = [
    Switch(
        key="away",
        is_on=lambda home: home.care.away,
        turn=lambda client, on: CareClient(client).set_away(on),
    ),
    Switch(
        key="visitor",
        is_on=lambda home: home.care.visitor_until is not None,
        turn=lambda client, on: CareClient(client).pause_for_visitor(_VISIT_MINUTES if on else 0),
        attributes=lambda home: {"until": home.care.visitor_until and home.care.visitor_until.isoformat()},
    ),
    Switch(
        key="teaching",
        exists=lambda home: bool(home.camera.cameras),
        is_on=lambda home: home.camera.until is not None,
        turn=lambda client, on: TeachingClient(client).change(teaching=on),
        attributes=lambda home: {"until": home.camera.until, "recording": home.camera.recording},
    ),
    Switch(
        key="listening",
        exists=lambda home: home.listening is not None,
        is_on=lambda home: bool(home.listening),
        turn=lambda client, on: client.change_settings({"listening": on}),
    ),
]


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
