"""What to attach to a bug report."""

from dataclasses import asdict
from typing import Any

from homeassistant.components.diagnostics import async_redact_data
from homeassistant.core import HomeAssistant

from .care.plan import plan_of
from .coordinator import HomeEntry
from .errors import EngineError

# Addresses and options can hold serial numbers and secrets; `now` and `care` tell whether anyone is at home.
PRIVATE = {
    *("address", "addresses", "administrators", "care", "caregiver", "heartbeat", "home", "now"),
    *("options", "problem", "recipient", "recording", "second", "url"),
}


async def async_get_config_entry_diagnostics(hass: HomeAssistant, entry: HomeEntry) -> dict[str, Any]:
    coordinator = entry.runtime_data
    report: dict[str, Any] = {"snapshot": asdict(coordinator.data), "notifications": asdict(plan_of(entry))}
    try:
        report["engine"] = asdict(await coordinator.client.info())
        report["settings"] = await coordinator.client.settings()
        report["bridges"] = [asdict(bridge) for bridge in await coordinator.client.bridges()]
    except EngineError as error:
        report["error"] = error.key
    return async_redact_data(report, PRIVATE)
