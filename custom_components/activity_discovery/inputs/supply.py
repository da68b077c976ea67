"""Keeps the engine supplied, while it is connected: with up-to-date settings, and the states that those ask for."""

import asyncio
from contextlib import suppress

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant

from ..client import EngineClient, Stream
from ..const import LOGGER
from ..errors import EngineError
from ..models import Settings
from .forwarder import Forwarder
from .spare import Spare
from .upkeep import Upkeep


class Supply:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, client: EngineClient) -> None:
        self._client, self._forwarder = client, Forwarder(hass, entry, client)
        self._spare, self._upkeep = Spare(hass, entry, client), Upkeep(hass, entry)
        self.stream: Stream | None = None
        self._turn = asyncio.Lock()

    async def async_start(self) -> None:
        await self._forwarder.echoes.async_start()
        await self._spare.async_load()
        self._upkeep.listen(self.async_catch_up)

    async def async_connect(self) -> Stream:
        async with self._turn:
            settings = await self._async_settings()
            self.stream = await self._client.stream()
            self._forwarder.forward(self.stream, settings)
            return self.stream

    async def async_disconnect(self) -> None:
        stream, self.stream = self.stream, None
        self._forwarder.stop()
        if stream:
            await stream.close()

    async def async_catch_up(self) -> None:
        """Settings may be changed from either side, or in the engine's panel. Reconnecting catches up too."""
        async with self._turn:
            if self.stream:
                with suppress(EngineError):
                    settings = await self._async_settings()
                    if self.stream:
                        self._forwarder.forward(self.stream, settings)

    async def _async_settings(self) -> Settings:
        """The engine's, once it has the home's clock, language and latest names."""
        settings = await self._spare.async_settings()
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
