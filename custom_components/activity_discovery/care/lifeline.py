"""Shows that the way from the home to the caregiver is open: a heartbeat, a check of the targets, and a test."""

import asyncio
from datetime import datetime, timedelta

import aiohttp
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.event import async_track_time_interval

from ..const import DOMAIN, LOGGER
from ..coordinator import HomeEntry
from ..delivery import Loudness, Notice, async_send, exists
from ..issues import async_end_issues, async_raise_issue
from ..texts import say
from .plan import plan_of

BEAT_EVERY = timedelta(minutes=1)
_TIMEOUT = 15


@callback
def async_keep_up(hass: HomeAssistant, entry: HomeEntry) -> CALLBACK_TYPE:
    was_heard = True

    async def keep_up(_: datetime) -> None:
        nonlocal was_heard
        plan = plan_of(entry)
        # A renamed or replaced phone would otherwise be noticed only by the alert that it misses.
        if missing := [target for target in plan.targets if not exists(hass, target)]:
            async_raise_issue(hass, entry, "targets", "missing_targets", targets=", ".join(missing))
        else:
            async_end_issues(hass, entry, "targets")
        # A beat says that the home is watched, which it is not without the engine.
        if plan.heartbeat and entry.runtime_data.last_update_success:
            if (problem := await async_beat(hass, plan.heartbeat)) and was_heard:
                LOGGER.warning("The heartbeat was not taken: %s", problem)
            was_heard = not problem

    entry.async_on_unload(lambda: async_end_issues(hass, entry, "targets"))
    return async_track_time_interval(hass, keep_up, BEAT_EVERY, cancel_on_shutdown=True)


async def async_beat(hass: HomeAssistant, url: str) -> str | None:
    """What went wrong, if anything. It leaves out the URL, which is a secret."""
    try:
        async with asyncio.timeout(_TIMEOUT), async_get_clientsession(hass).get(url) as reply:
            return None if reply.ok else f"HTTP {reply.status}"
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        return type(error).__name__


async def async_send_test(hass: HomeAssistant, entry: HomeEntry) -> None:
    """As loud as an urgent alert, since that is what needs trying."""
    plan = plan_of(entry)
    if not plan.targets:
        raise ServiceValidationError(translation_domain=DOMAIN, translation_key="no_targets")
    tag = entry.runtime_data.identifier("test")
    notice = Notice(tag, say(hass, "test_title"), say(hass, "test"), loudness=Loudness.CRITICAL)
    taken = await asyncio.gather(*(async_send(hass, target, notice, plan.voice) for target in plan.targets))
    if failed := [target for target, was_taken in zip(plan.targets, taken, strict=True) if not was_taken]:
        raise HomeAssistantError(
            translation_domain=DOMAIN,
            translation_key="not_delivered",
            translation_placeholders={"targets": ", ".join(failed)},
        )
