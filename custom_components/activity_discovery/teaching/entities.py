"""The counts of clips, calls and tokens. They appear once a camera or a model is chosen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, override

from homeassistant.components.sensor import SensorEntity, SensorEntityDescription, SensorStateClass
from homeassistant.const import EntityCategory
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from ..appearing import async_add_when
from ..coordinator import HomeCoordinator
from ..entity import HomeEntity
from ..models import Snapshot
from .models import Teaching


@dataclass(frozen=True, kw_only=True)
class Count(SensorEntityDescription):
    value: Callable[[Teaching], int]
    attributes: Callable[[Teaching], dict[str, Any]] = lambda _: {}
    exists: Callable[[Snapshot], bool] = lambda home: home.camera.recipient is not None


_COUNTS = [
    Count(
        key="clips",
        exists=lambda home: bool(home.camera.cameras or home.camera.clips),
        value=lambda now: now.waiting,
        attributes=lambda now: {"kept": now.clips, "problem": now.problem},
    ),
    Count(
        key="model_calls",
        entity_category=EntityCategory.DIAGNOSTIC,
        state_class=SensorStateClass.TOTAL_INCREASING,
        value=lambda now: now.calls,
        attributes=lambda now: {"today": now.calls_today, "daily_limit": now.daily_calls},
    ),
    Count(
        key="model_tokens",
        entity_category=EntityCategory.DIAGNOSTIC,
        state_class=SensorStateClass.TOTAL_INCREASING,
        value=lambda now: now.tokens,
    ),
]


def async_add_counts(coordinator: HomeCoordinator, async_add_entities: AddConfigEntryEntitiesCallback) -> None:
    for count in _COUNTS:
        async_add_when(count.exists, CountSensor(coordinator, count), async_add_entities)


class CountSensor(HomeEntity, SensorEntity):
    entity_description: Count

    def __init__(self, coordinator: HomeCoordinator, description: Count) -> None:
        super().__init__(coordinator, description.key)
        self.entity_description, self._attr_translation_key = description, description.key

    @property
    @override
    def native_value(self) -> int:
        return self.entity_description.value(self.coordinator.data.camera)

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any]:
        return self.entity_description.attributes(self.coordinator.data.camera)
