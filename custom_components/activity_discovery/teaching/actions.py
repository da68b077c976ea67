"""Actions on clips. They decide which pictures leave the home, so they are for administrators."""

import probatio
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_register_admin_service

from ..const import DOMAIN
from ..services import ENGINE_FIELD, engine_of
from .client import TeachingClient

_CLIPS = ENGINE_FIELD | {probatio.Optional("clips"): probatio.All(cv.ensure_list, [cv.string])}


@callback
def async_setup_clip_actions(hass: HomeAssistant) -> None:
    for name, handler, fields, response in (
        ("get_clips", _get, ENGINE_FIELD, SupportsResponse.ONLY),
        ("find_clips", _find, ENGINE_FIELD, SupportsResponse.NONE),
        ("approve_clips", _approve, _CLIPS, SupportsResponse.NONE),
        ("discard_clips", _discard, _CLIPS, SupportsResponse.NONE),
    ):
        async_register_admin_service(hass, DOMAIN, name, handler, probatio.Schema(fields), response)


async def _get(call: ServiceCall) -> ServiceResponse:
    return await _client(call).clips()


async def _find(call: ServiceCall) -> None:
    await _client(call).find_clips()


async def _approve(call: ServiceCall) -> None:
    """A clip that has failed may have been paid for, so it is sent again only when named."""
    shelf = await _client(call).clips()
    waiting = [clip["id"] for clip in shelf["clips"] if clip["state"] == "waiting"]
    await _client(call).approve(call.data.get("clips", waiting), shelf["recipient"] or "")


async def _discard(call: ServiceCall) -> None:
    shelf = await _client(call).clips()
    await _client(call).discard(call.data.get("clips", [clip["id"] for clip in shelf["clips"]]))


def _client(call: ServiceCall) -> TeachingClient:
    return TeachingClient(engine_of(call).client)
