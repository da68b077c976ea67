"""Connecting to an engine: by hand, by the add-on's announcement, or again with a new address or token."""

from collections.abc import Mapping
from typing import Any, override

import probatio
from homeassistant.config_entries import (
    SOURCE_HASSIO,
    ConfigEntry,
    ConfigFlow,
    ConfigFlowResult,
    OptionsFlow,
)
from homeassistant.const import CONF_HOST, CONF_PORT, CONF_TOKEN, CONF_URL
from homeassistant.core import callback
from homeassistant.helpers.service_info.hassio import HassioServiceInfo

from .asking.flow import QuestionsFlow
from .care.flow import CareFlow
from .const import DOMAIN, FIRST_HOME, TITLE
from .coordinator import client_for, first_home
from .errors import EngineError
from .flows.base import UserInput
from .flows.forms import SECRET, TEXT, Fields
from .flows.settings import SettingsFlow
from .teaching.flow import TeachingFlow

DEFAULT_PORT = 8099

_ADDRESS: Fields = {probatio.Required(CONF_URL): TEXT}
_TOKEN = {probatio.Required(CONF_TOKEN): SECRET}


def _tidy(connection: Mapping[str, str]) -> dict[str, str]:
    """Forgives what typing and pasting bring: spaces, a bare host name, a trailing slash."""
    url = connection[CONF_URL].strip().rstrip("/")
    if "://" not in url:
        url = f"http://{url}" if ":" in url else f"http://{url}:{DEFAULT_PORT}"
    return {CONF_URL: url, CONF_TOKEN: connection[CONF_TOKEN].strip()}


class ActivityDiscoveryConfigFlow(SettingsFlow, CareFlow, TeachingFlow, ConfigFlow, domain=DOMAIN):
    _connection: dict[str, str]
    _replaced: ConfigEntry

    @staticmethod
    @callback
    @override
    def async_get_options_flow(config_entry: ConfigEntry) -> OptionsFlow:
        return ActivityDiscoveryOptionsFlow()

    @override
    async def async_step_user(self, user_input: UserInput = None) -> ConfigFlowResult:
        if user_input is None:
            return self._form("user", _ADDRESS | _TOKEN)
        try:
            await self._async_identify(user_input)
            self._abort_if_unique_id_configured()
            if former := self._former_entry():
                return await self._async_offer_replacing(former)
            return await self._async_start_settings()
        except EngineError as error:
            return self._error_form("user", _ADDRESS | _TOKEN, error, user_input)

    @override
    async def async_step_hassio(self, discovery_info: HassioServiceInfo) -> ConfigFlowResult:
        config = discovery_info.config
        try:
            await self._async_identify(
                {CONF_URL: f"{config[CONF_HOST]}:{config[CONF_PORT]}", CONF_TOKEN: config[CONF_TOKEN]}
            )
        except EngineError as error:
            return self._abort_for(error)
        self._abort_if_unique_id_configured(updates=self._connection)
        if former := self._former_entry():
            return await self._async_offer_replacing(former)
        return await self.async_step_hassio_confirm()

    async def async_step_hassio_confirm(self, user_input: UserInput = None) -> ConfigFlowResult:
        if user_input is None:
            return self._form("hassio_confirm", {})
        try:
            return await self._async_start_settings()
        except EngineError as error:
            return self._error_form("hassio_confirm", {}, error)

    async def async_step_reauth(self, entry_data: Mapping[str, Any]) -> ConfigFlowResult:
        return await self.async_step_reauth_confirm()

    async def async_step_reauth_confirm(self, user_input: UserInput = None) -> ConfigFlowResult:
        return await self._async_reconnect("reauth_confirm", self._get_reauth_entry(), _TOKEN, user_input)

    async def async_step_reconfigure(self, user_input: UserInput = None) -> ConfigFlowResult:
        fields = _ADDRESS | {probatio.Optional(CONF_TOKEN): SECRET}
        return await self._async_reconnect("reconfigure", self._get_reconfigure_entry(), fields, user_input)

    async def _async_reconnect(
        self, step: str, entry: ConfigEntry, fields: Mapping[Any, Any], user_input: UserInput
    ) -> ConfigFlowResult:
        if user_input is None:
            return self._form(step, fields, entered={CONF_URL: entry.data[CONF_URL]})
        try:
            await self._async_identify({**entry.data, **user_input})
        except EngineError as error:
            return self._error_form(step, fields, error, user_input)
        if self.unique_id == entry.unique_id:
            return self.async_update_reload_and_abort(entry, data_updates=self._connection)
        self._abort_if_unique_id_configured()
        return await self._async_offer_replacing(entry)

    def _former_entry(self) -> ConfigEntry | None:
        """One whose engine was at this address with other data, or that once had this engine."""
        for entry in self._async_current_entries(include_ignore=False):
            if entry.data[CONF_URL] == self._connection[CONF_URL] or first_home(entry) == self.unique_id:
                return entry
        return None

    async def _async_offer_replacing(self, entry: ConfigEntry) -> ConfigFlowResult:
        self._replaced = entry
        return await self.async_step_replace()

    async def async_step_replace(self, user_input: UserInput = None) -> ConfigFlowResult:
        """Unlike a new entry, this keeps the entities' ids and whom to notify."""
        if user_input is None:
            return self._form("replace", {})
        data = self._connection | {FIRST_HOME: first_home(self._replaced)}
        return self.async_update_reload_and_abort(
            self._replaced, unique_id=self.unique_id, data=data, reason="replaced"
        )

    async def _async_identify(self, connection: Mapping[str, str]) -> None:
        self._connection = _tidy(connection)
        info = await client_for(self.hass, self._connection).info()
        # A discovery that waits to be confirmed must not stand in the user's way.
        await self.async_set_unique_id(info.home, raise_on_progress=self.source == SOURCE_HASSIO)

    async def _async_start_settings(self) -> ConfigFlowResult:
        await self._async_load(client_for(self.hass, self._connection))
        self._parts_left = [
            self.async_step_tier,
            self.async_step_granularity,
            self.async_offer_camera,
            self.async_step_care,
        ]
        return await self.async_step_rooms()

    @override
    async def _async_finish(self, changes: Mapping[str, object]) -> ConfigFlowResult:
        await self._client.change_settings(changes)
        return self.async_create_entry(title=TITLE, data=self._connection, options=self._options)


class ActivityDiscoveryOptionsFlow(SettingsFlow, CareFlow, QuestionsFlow, TeachingFlow, OptionsFlow):
    """The engine owns the settings, so the entry's options hold only whom to notify, and nothing reloads."""

    async def async_step_init(self, user_input: UserInput = None) -> ConfigFlowResult:
        try:
            await self._async_load(client_for(self.hass, self.config_entry.data))
        except EngineError as error:
            return self._abort_for(error)
        self._options = self.config_entry.options
        parts = ["rooms", "tier", "granularity", "questions", "camera", "model"]
        parts += ["roles", "coverage", "limits", "notifications"]
        rooms = {"rooms": self._learned_from()}
        return self.async_show_menu(step_id="init", menu_options=parts, description_placeholders=rooms)

    @override
    async def _async_finish(self, changes: Mapping[str, object]) -> ConfigFlowResult:
        await self._client.change_settings(changes)
        return self.async_create_entry(data=self._options)
