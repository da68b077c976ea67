"""What the integration puts under Repairs. None can be fixed from there; each text says what to do."""

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from .const import DOMAIN

_WARNINGS = {"input_moved", "teaching"}  # The others stop alerts from reaching someone.


@callback
def async_raise_issue(hass: HomeAssistant, issue_id: str, key: str, /, **placeholders: str) -> None:
    ir.async_create_issue(
        hass,
        DOMAIN,
        issue_id,
        is_fixable=False,
        severity=ir.IssueSeverity.WARNING if key in _WARNINGS else ir.IssueSeverity.ERROR,
        translation_key=key,
        translation_placeholders=placeholders,
    )
