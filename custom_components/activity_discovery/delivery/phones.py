"""The companion apps for Android and iOS. Each ignores the other's fields."""

import hashlib
import html
import logging
from contextvars import ContextVar
from typing import Any

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.util import slugify

from ..const import TITLE
from .buttons import action_of
from .notice import Loudness, Notice

MOBILE_APP = "mobile_app"

_SOUNDS: dict[Loudness, dict[str, Any]] = {
    Loudness.SILENT: {
        "channel": f"{TITLE} (silent)",
        "importance": "low",
        "push": {"sound": "none", "interruption-level": "passive"},
    },
    Loudness.NORMAL: {"channel": TITLE, "importance": "high", "priority": "high", "push": {"sound": "default"}},
    Loudness.CRITICAL: {
        "channel": "alarm_stream",
        "importance": "high",
        "priority": "high",
        "ttl": 0,
        "push": {"sound": {"name": "default", "critical": 1, "volume": 1.0}, "interruption-level": "critical"},
    },
}

_complaints: ContextVar[list[str] | None] = ContextVar("complaints", default=None)


def _note_complaint(record: logging.LogRecord) -> bool:
    if record.levelno >= logging.WARNING and (complaints := _complaints.get()) is not None:
        complaints.append(record.getMessage())
    return True


# When a push fails, as it does while the internet is down, the phone's action logs that and reports success.
logging.getLogger(f"homeassistant.components.{MOBILE_APP}.notify").addFilter(_note_complaint)


def registered_phones(hass: HomeAssistant) -> dict[str, dict[str, Any]]:
    """What each phone said of itself, by the name of its notify action."""
    entries = hass.config_entries.async_entries(MOBILE_APP, include_ignore=False)
    return {slugify(f"{MOBILE_APP}_{entry.data['device_name']}"): dict(entry.data) for entry in entries}


async def async_show(hass: HomeAssistant, phone: str, notice: Notice) -> None:
    title, message = notice.title, notice.message
    if registered_phones(hass).get(phone, {}).get("os_name") == "Android":  # It reads both as HTML.
        title, message = html.escape(title, quote=False), html.escape(message, quote=False)
    actions = [{"action": action_of(notice.tag, name), "title": label} for name, label in notice.buttons.items()]
    data = {"tag": _short(notice.tag), "actions": actions} | _SOUNDS[notice.loudness]
    await _async_push(hass, phone, {"title": title, "message": message, "data": data})


async def async_take_back(hass: HomeAssistant, phone: str, tag: str) -> None:
    await _async_push(hass, phone, {"message": "clear_notification", "data": {"tag": _short(tag)}})


async def _async_push(hass: HomeAssistant, phone: str, fields: dict[str, Any]) -> None:
    complaints: list[str] = []
    with _complaints.set(complaints):
        await hass.services.async_call(Platform.NOTIFY, phone, fields, blocking=True)
    if complaints:
        raise HomeAssistantError(complaints[0])


def _short(tag: str) -> str:
    """Apple allows 64 bytes."""
    return hashlib.sha256(tag.encode()).hexdigest()[:32]
