"""What the integration puts under Repairs. Each text says what to do."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from .const import DOMAIN

_NEWS = {"input_moved", "restored"}  # They stay until they are confirmed. The others go with their cause.
_WARNINGS = {*_NEWS, "teaching"}  # The others stop alerts from reaching someone.


@callback
def async_raise_issue(hass: HomeAssistant, entry: ConfigEntry, subject: str, key: str, /, **placeholders: str) -> None:
    ir.async_create_issue(
        hass,
        DOMAIN,
        f"{entry.entry_id}_{subject}",
        is_fixable=key in _NEWS,
        is_persistent=key in _NEWS,
        severity=ir.IssueSeverity.WARNING if key in _WARNINGS else ir.IssueSeverity.ERROR,
        translation_key=key,
        translation_placeholders=placeholders,
    )


@callback
def async_end_issues(hass: HomeAssistant, entry: ConfigEntry, subject: str = "") -> None:
    """With no subject, all of the entry's."""
    for domain, issue_id in list(ir.async_get(hass).issues):
        if domain == DOMAIN and issue_id.startswith(f"{entry.entry_id}_{subject}"):
            ir.async_delete_issue(hass, DOMAIN, issue_id)
