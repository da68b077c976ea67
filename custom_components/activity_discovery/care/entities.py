"""A `problem` binary sensor for each alert that the home's sensors cover, and for no other."""

from typing import Any, override

from homeassistant.components.binary_sensor import BinarySensorDeviceClass, BinarySensorEntity
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from ..coordinator import HomeCoordinator, HomeEntry
from ..entity import HomeEntity
from .alerts import UNREACHABLE
from .models import Alert
from .names import alert_name, room_name, unique_id_of


@callback
def async_add_alerts(hass: HomeAssistant, entry: HomeEntry, async_add_entities: AddConfigEntryEntitiesCallback) -> None:
    coordinator, registry = entry.runtime_data, er.async_get(hass)
    shown: set[str] = set()

    @callback
    def follow_coverage() -> None:
        nonlocal shown
        alerts = coordinator.alerts.by_id
        if alerts.keys() == shown:
            return
        before, shown = shown, set(alerts)
        async_add_entities(AlertSensor(coordinator, alert) for id, alert in alerts.items() if id not in before)
        if coordinator.last_update_success:
            covered = {unique_id_of(entry, id) for id in alerts}
            for entity in er.async_entries_for_config_entry(registry, entry.entry_id):
                if entity.unique_id.startswith(unique_id_of(entry, "")) and entity.unique_id not in covered:
                    registry.async_remove(entity.entity_id)

    follow_coverage()
    entry.async_on_unload(coordinator.async_add_listener(follow_coverage))


class AlertSensor(HomeEntity, BinarySensorEntity):
    """Without the engine, one that was on stays on, and one that was off is unavailable. So is one in doubt."""

    _attr_device_class = BinarySensorDeviceClass.PROBLEM
    _attr_translation_key = "alert"

    def __init__(self, coordinator: HomeCoordinator, alert: Alert) -> None:
        super().__init__(coordinator, alert.id)
        hass, entry = coordinator.hass, coordinator.config_entry
        self._first_seen = alert
        self._attr_unique_id = unique_id_of(entry, alert.id)
        if alert.room:
            self._place(Platform.BINARY_SENSOR, alert.room, room_name(hass, entry, alert.room), self.name)

    @property
    def alert(self) -> Alert:
        return self.coordinator.alerts.by_id.get(self._first_seen.id, self._first_seen)

    @property
    @override
    def name(self) -> str:
        return alert_name(self.coordinator.hass, self.alert.kind, self.alert.subject)

    @property
    @override
    def available(self) -> bool:
        alerts = self.coordinator.alerts
        if not (alert := alerts.by_id.get(self._first_seen.id)) or alert.id in alerts.doubted:
            return False
        return super().available or alert.on or (alert.id == UNREACHABLE and alert.snoozed_until is not None)

    @property
    @override
    def is_on(self) -> bool:
        return self.alert.on

    @property
    @override
    def extra_state_attributes(self) -> dict[str, Any]:
        alert = self.alert
        return {
            "kind": alert.kind,
            "reason": alert.why,
            "since": alert.since and alert.since.isoformat(),
            "urgent": alert.urgent,
            "acknowledged": alert.acknowledged,
            "snoozed_until": alert.snoozed_until and alert.snoozed_until.isoformat(),
        }
