"""A target is a notify action, or a notify, voice satellite or media player entity."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from homeassistant.components import persistent_notification
from homeassistant.const import ATTR_ENTITY_ID, STATE_UNAVAILABLE, Platform
from homeassistant.core import HomeAssistant, split_entity_id
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er

from ..const import LOGGER
from ..texts import say, unmarked
from . import phones
from .notice import Notice

SIDEBAR = "notify.persistent_notification"
TIMEOUT = 60

_SPEAKERS = (Platform.ASSIST_SATELLITE, Platform.MEDIA_PLAYER)


def targets(hass: HomeAssistant) -> dict[str, str]:
    """What this home offers, with labels."""
    registered, registry = phones.registered_phones(hass), er.async_get(hass)
    found = {
        f"{Platform.NOTIFY}.{action}": registered[action]["device_name"] if action in registered else action
        for action in hass.services.async_services_for_domain(Platform.NOTIFY)
        if action not in ("notify", "send_message")
    }
    for state in hass.states.async_all((Platform.NOTIFY, *_SPEAKERS)):
        entity = registry.async_get(state.entity_id)
        if not (entity and entity.platform == phones.MOBILE_APP):  # A phone's entity shows no buttons.
            found[state.entity_id] = state.name
    return {target: f"{name} ({target})" for target, name in sorted(found.items())} | {SIDEBAR: say(hass, "sidebar")}


def exists(hass: HomeAssistant, target: str) -> bool:
    domain, name = split_entity_id(target)
    is_action = domain == Platform.NOTIFY and hass.services.has_service(domain, name)
    return target == SIDEBAR or is_action or hass.states.get(target) is not None


def is_speaker(target: str) -> bool:
    return split_entity_id(target)[0] in _SPEAKERS


def shows_in_place(target: str) -> bool:
    """Whether a notice there can be updated and cleared."""
    return target == SIDEBAR or _phone(target) is not None


async def async_send(hass: HomeAssistant, target: str, notice: Notice, voice: str | None = None) -> bool:
    """Whether the notice was taken. A media player needs a text-to-speech entity as its voice."""
    return await _async_attempt(target, _async_send(hass, target, notice, voice))


async def async_clear(hass: HomeAssistant, target: str, tag: str) -> bool:
    """Whether nothing is left to do about the notice."""
    if phone := _phone(target):
        return await _async_attempt(target, phones.async_take_back(hass, phone, tag))
    if target == SIDEBAR:
        persistent_notification.async_dismiss(hass, tag)
    return True


async def _async_attempt(target: str, sending: Awaitable[None]) -> bool:
    try:
        async with asyncio.timeout(TIMEOUT):
            await sending
    except Exception as error:
        # Other integrations raise what they like, and an HTTP error's text holds its URL, with any token in it.
        cause = error if isinstance(error, HomeAssistantError) else type(error).__name__
        LOGGER.warning("Could not notify %s: %s", target, cause)
        return False
    return True


async def _async_send(hass: HomeAssistant, target: str, notice: Notice, voice: str | None) -> None:
    domain, name = split_entity_id(target)
    written = {"title": notice.title, "message": notice.message}
    if phone := _phone(target):
        await phones.async_show(hass, phone, notice)
    elif target == SIDEBAR:
        persistent_notification.async_create(hass, unmarked(notice.message), notice.title, notice.tag)
    elif domain == Platform.ASSIST_SATELLITE:
        await _async_act(hass, target, "announce", {"message": notice.message})
    elif domain == Platform.MEDIA_PLAYER:
        _require(hass, target)
        await _async_act(hass, voice or "", "speak", {"media_player_entity_id": target, "message": notice.message})
    elif hass.states.get(target):
        # Many of these drop the title.
        await _async_act(hass, target, "send_message", {"message": f"{notice.title}\n{notice.message}"})
    else:
        await hass.services.async_call(domain, name, written, blocking=True)


async def _async_act(hass: HomeAssistant, entity_id: str, action: str, fields: dict[str, Any]) -> None:
    _require(hass, entity_id)
    domain, _ = split_entity_id(entity_id)
    await hass.services.async_call(domain, action, fields | {ATTR_ENTITY_ID: entity_id}, blocking=True)


def _require(hass: HomeAssistant, entity_id: str) -> None:
    """Actions pass over a missing entity without a word."""
    if not (state := hass.states.get(entity_id)) or state.state == STATE_UNAVAILABLE:
        raise HomeAssistantError(f"{entity_id or 'A voice'} is unavailable")


def _phone(target: str) -> str | None:
    domain, name = split_entity_id(target)
    return name if domain == Platform.NOTIFY and name.startswith(f"{phones.MOBILE_APP}_") else None
