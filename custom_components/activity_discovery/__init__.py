"""Activity Discovery: entities and actions for what the engine recognises."""

from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers.typing import ConfigType

from .asking.asker import Asker
from .blueprint_copies import async_copy_blueprints
from .care.actions import async_setup_care_actions
from .care.notifier import Notifier
from .const import DOMAIN
from .coordinator import HomeCoordinator, HomeEntry
from .issues import async_end_issues
from .memory import async_forget
from .services import async_setup_services
from .teaching.actions import async_setup_clip_actions
from .teaching.reminders import async_remind
from .teaching.stills import StillForwarder

CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)
PLATFORMS = [
    Platform.BINARY_SENSOR,
    Platform.BUTTON,
    Platform.CALENDAR,
    Platform.EVENT,
    Platform.NUMBER,
    Platform.SENSOR,
    Platform.SWITCH,
]


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    async_setup_services(hass)
    async_setup_clip_actions(hass)
    async_setup_care_actions(hass)
    await async_copy_blueprints(hass)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: HomeEntry) -> bool:
    entry.runtime_data = coordinator = HomeCoordinator(hass, entry)
    await coordinator.async_start()
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    StillForwarder(coordinator).start()
    async_remind(coordinator)
    await Asker(hass, entry).async_start()
    await Notifier(hass, entry).async_start()
    entry.async_create_background_task(hass, coordinator.async_stay_connected(), "follow the engine")
    return True


async def async_unload_entry(hass: HomeAssistant, entry: HomeEntry) -> bool:
    return await hass.config_entries.async_unload_platforms(entry, PLATFORMS)


async def async_remove_entry(hass: HomeAssistant, entry: HomeEntry) -> None:
    async_end_issues(hass, entry)
    await async_forget(hass, entry)


async def async_remove_config_entry_device(hass: HomeAssistant, entry: HomeEntry, device: dr.DeviceEntry) -> bool:
    """Let the user delete a room that the engine no longer has. Nothing is deleted unasked."""
    if entry.state is not ConfigEntryState.LOADED or not entry.runtime_data.last_update_success:
        return False
    coordinator = entry.runtime_data
    rooms = [room.id for room in coordinator.data.rooms] + [alert.room for alert in coordinator.data.care.alerts]
    in_use = {coordinator.identifier(), *map(coordinator.identifier, rooms)}
    return not any(identifier in in_use for _, identifier in device.identifiers)
