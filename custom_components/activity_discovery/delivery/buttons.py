"""A button carries all that its sender needs, so it still works after a restart."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from homeassistant.core import CALLBACK_TYPE, Context, Event, HomeAssistant

from ..const import DOMAIN


@dataclass(frozen=True)
class Press:
    tag: str
    button: str
    context: Context


def action_of(tag: str, button: str) -> str:
    return "/".join(quote(part, safe="") for part in (DOMAIN, tag, button))


def async_listen_for_buttons(
    hass: HomeAssistant, handle: Callable[[Press], Coroutine[Any, Any, None]]
) -> CALLBACK_TYPE:
    """Hear the buttons on every notice, until the returned function is called. Tags tell whose they are."""

    async def hear(event: Event) -> None:
        match [unquote(part) for part in str(event.data.get("action")).split("/")]:
            case [domain, tag, button] if domain == DOMAIN:
                await handle(Press(tag, button, event.context))

    return hass.bus.async_listen("mobile_app_notification_action", hear)
