"""The steps that choose cameras and a vision model. Each takes effect at once, as the engine has to try it."""

import asyncio
from typing import Any

import probatio
from homeassistant.config_entries import ConfigFlowResult
from homeassistant.const import CONF_API_KEY, CONF_MODEL, CONF_URL, Platform

from ..errors import EngineError
from ..flows.base import PartsFlow, UserInput
from ..flows.forms import SECRET, TEXT, TOGGLE, WEB_ADDRESS, entity, number
from ..texts import as_code
from .client import TeachingClient

_CONSENTS = ("send_clips_unasked", "send_summaries")
_LIMITS = {"daily_calls": (100, 0, 10_000), "timeout": (300, 1, 3600), "most_images": (5, 1, 5)}
_MODEL_FIELDS = {
    probatio.Optional(CONF_URL): WEB_ADDRESS,
    probatio.Optional(CONF_MODEL): TEXT,
    probatio.Optional(CONF_API_KEY): SECRET,
} | {probatio.Required(name, default=usual): number(min=low, max=high) for name, (usual, low, high) in _LIMITS.items()}


class TeachingFlow(PartsFlow):
    """Two parts, which start at `camera` and `model`. The first leads to the second if there is no model yet."""

    _endpoint: dict[str, Any]
    _entered: dict[str, Any]
    _check: asyncio.Task[None] | None = None

    async def async_offer_camera(self) -> ConfigFlowResult:
        """When first setting up, a home without cameras is not asked."""
        has_cameras = self.hass.states.async_entity_ids_count(Platform.CAMERA)
        return await (self.async_step_camera() if has_cameras else self._async_next_part())

    async def async_step_camera(self, user_input: UserInput = None) -> ConfigFlowResult:
        client = TeachingClient(self._client)
        # A field without a translation is labelled with its key. The space keeps a room from being taken for `days`.
        rooms = {f"{room['name']} ": room["id"] for room in self._draft["rooms"]}
        fields = {probatio.Optional(label): entity(Platform.CAMERA) for label in rooms} | {
            probatio.Required("days", default=3): number(min=1, max=14),
            probatio.Required("teaching", default=True): TOGGLE,
        }
        try:
            if user_input is None:
                now = await client.teaching()
                chosen = {label: now.cameras[room] for label, room in rooms.items() if room in now.cameras}
                entered = {"days": now.days, "teaching": bool(now.until or not now.cameras)}
                return self._form("camera", fields, entered=chosen | entered)
            cameras = {room: user_input[label] for label, room in rooms.items() if label in user_input}
            is_on = bool(cameras) and user_input["teaching"]
            now = await client.change(cameras=cameras, days=user_input["days"], teaching=is_on)
        except EngineError as error:
            return self._error_form("camera", fields, error, user_input)
        return await (self.async_step_model() if cameras and not now.recipient else self._async_next_part())

    async def async_step_model(self, user_input: UserInput = None) -> ConfigFlowResult:
        client, check, self._check = TeachingClient(self._client), self._check, None
        try:
            if check:
                user_input = self._entered
                await check
            if user_input is None:
                self._endpoint = await client.endpoint()
                return self._form("model", _MODEL_FIELDS, entered=self._endpoint)
            if not user_input.get(CONF_URL, "").strip():
                await client.remove_endpoint()
                return await self._async_next_part()
        except EngineError as error:
            return self._error_form("model", _MODEL_FIELDS, error, user_input)
        if not user_input.get(CONF_MODEL, "").strip():
            return self._form("model", _MODEL_FIELDS, "model_needed", user_input)
        self._entered = user_input
        self._check = self.hass.async_create_task(self._async_try(user_input), eager_start=False)
        return await self.async_step_model_check()

    async def async_step_model_check(self, user_input: UserInput = None) -> ConfigFlowResult:
        """A model on a small machine can take minutes."""
        if self._check and not self._check.done():
            return self.async_show_progress(step_id="model_check", progress_action="check", progress_task=self._check)
        has_failed = self._check and self._check.exception()
        return self.async_show_progress_done(next_step_id="model" if has_failed else "consent")

    async def async_step_consent(self, user_input: UserInput = None) -> ConfigFlowResult:
        fields = {probatio.Required(name, default=self._endpoint[name]): TOGGLE for name in _CONSENTS}
        recipient = {name: as_code(self._endpoint[name]) for name in (CONF_MODEL, CONF_URL)}
        if user_input is None:
            return self._form("consent", fields, None, None, **recipient)
        try:
            await TeachingClient(self._client).choose_endpoint(self._endpoint | user_input)
        except EngineError as error:
            return self._form("consent", fields, error.key, user_input, **recipient, **error.placeholders)
        return await self._async_next_part()

    async def _async_try(self, entered: dict[str, Any]) -> None:
        """What was allowed to one recipient is not allowed to the next."""
        client = TeachingClient(self._client)
        recipient = {name: entered[name].strip() for name in (CONF_URL, CONF_MODEL)}
        kept = self._endpoint if recipient.items() <= self._endpoint.items() else recipient
        await client.choose_endpoint(kept | {name: int(entered[name]) for name in _LIMITS}, entered.get(CONF_API_KEY))
        self._endpoint = await client.endpoint()
