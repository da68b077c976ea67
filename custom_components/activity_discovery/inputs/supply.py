"""Keeps the engine supplied, while it is connected: with up-to-date settings, and the states that those ask for."""

from contextlib import suppress

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_CORE_CONFIG_UPDATE
from homeassistant.core import HomeAssistant, callback

from ..client import EngineClient, Stream
from ..const import LOGGER
from ..errors import EngineError
from ..models import Settings
from .forwarder import Forwarder
from .upkeep import Upkeep


class Supply:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, client: EngineClient) -> None:
        self._hass, self._entry, self._client = hass, entry, client
        self._forwarder, self._upkeep = Forwarder(hass, entry, client), Upkeep(hass)
        self._stream: Stream | None = None

    async def async_start(self) -> None:
        await self._forwarder.echoes.async_start()
        self._upkeep.listen(self._entry, self.async_catch_up)
        self._entry.async_on_unload(self._hass.bus.async_listen(EVENT_CORE_CONFIG_UPDATE, self.async_catch_up))

    @callback
    def connect(self, stream: Stream, settings: Settings) -> None:
        self._stream = stream
        self.forward(settings)

    @callback
    def disconnect(self) -> None:
        self._stream = None
        self._forwarder.stop()

    @callback
    def forward(self, settings: Settings) -> None:
        """Send the states of the entities in these settings, in place of any others."""
        if self._stream:
            self._forwarder.forward(self._stream, settings)

    async def async_settings(self) -> Settings:
        """The engine's, once it has the home's clock, language and latest names."""
        settings = await self._client.settings()
        # On its own, so that no other setting that the engine refuses can leave a former administrator in.
        settings = await self._async_changed(settings, await self._upkeep.async_access_changes(settings))
        return await self._async_changed(settings, self._upkeep.changes(settings))

    async def _async_changed(self, settings: Settings, changes: dict[str, object]) -> Settings:
        if changes:
            try:
                return await self._client.change_settings(changes)
            except EngineError as error:  # A full disk or an unknown time zone must not stop the alerts.
                LOGGER.warning("Could not update the engine's settings: %s", error)
        return settings

    async def async_catch_up(self, _: object = None) -> None:
        """Settings may be changed from either side, or in the engine's panel. Reconnecting catches up too."""
        if self._stream:
            with suppress(EngineError):
                self.forward(await self.async_settings())
