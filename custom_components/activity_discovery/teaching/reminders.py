"""Tells the user when teaching is held up: by clips that wait for them, or by a fault."""

from homeassistant.components import persistent_notification
from homeassistant.core import callback

from ..coordinator import HomeCoordinator
from ..issues import async_end_issues, async_raise_issue
from ..texts import as_code, say
from .models import Teaching


@callback
def async_remind(coordinator: HomeCoordinator) -> None:
    hass, entry = coordinator.hass, coordinator.config_entry
    id, shown = f"{entry.entry_id}_teaching", Teaching()

    @callback
    def show(now: Teaching) -> None:
        nonlocal shown
        before, shown = shown, now
        if now.waiting > before.waiting:
            persistent_notification.async_create(hass, say(hass, "clips_wait"), say(hass, "clips_wait_title"), id)
        elif before.waiting and not now.waiting:
            persistent_notification.async_dismiss(hass, id)
        if now.problem and now.problem != before.problem:
            async_raise_issue(hass, entry, "teaching", "teaching", detail=as_code(now.problem))
        elif before.problem and not now.problem:
            async_end_issues(hass, entry, "teaching")

    show(coordinator.data.camera)
    entry.async_on_unload(coordinator.async_add_listener(lambda: show(coordinator.data.camera)))
    entry.async_on_unload(lambda: show(Teaching()))
