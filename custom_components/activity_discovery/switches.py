"""How a feature describes its switch. The platform gathers these from each feature's module."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from homeassistant.components.switch import SwitchEntityDescription
from homeassistant.core import callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .client import EngineClient
from .entity import HomeEntity
from .models import Snapshot


@dataclass(frozen=True, kw_only=True)
class Switch(SwitchEntityDescription):
    """The key is also the translation key."""

    is_on: Callable[[Snapshot], bool]
    turn: Callable[[EngineClient, bool], Awaitable[object]]
    attributes: Callable[[Snapshot], dict[str, Any]] = lambda _: {}
    exists: Callable[[Snapshot], bool] = lambda _: True
    """The switch appears once this holds, and is unavailable whenever it does not."""


@callback
def async_add_when(
    exists: Callable[[Snapshot], bool], entity: HomeEntity, async_add_entities: AddConfigEntryEntitiesCallback
) -> None:
    """Homes that do not use a feature are spared its entities."""
    coordinator, absent = entity.coordinator, [entity]

    @callback
    def add() -> None:
        if absent and exists(coordinator.data):
            async_add_entities([absent.pop()])

    add()
    coordinator.config_entry.async_on_unload(coordinator.async_add_listener(add))
