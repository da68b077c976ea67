"""Keeps a connection to the engine, and the picture of the home that it pushes."""

import asyncio
from collections.abc import Mapping
from typing import override

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import CONF_TOKEN, CONF_URL
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryAuthFailed
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator, UpdateFailed
from homeassistant.util.signal_type import SignalType

from .client import EngineClient, Stream
from .const import DOMAIN, LOGGER, TITLE
from .errors import EngineError, OtherHomeError, VersionError, WrongTokenError
from .forwarder import async_forward_states
from .models import Episode, Info, Message, RoomChange, Settings, Snapshot

type HomeEntry = ConfigEntry[HomeCoordinator]

# As long as the engine holds a vanished sensor's value, so that a brief dropout changes nothing.
GRACE_SECONDS = 15
RETRY_SECONDS = 2


def client_for(hass: HomeAssistant, connection: Mapping[str, str]) -> EngineClient:
    return EngineClient(async_get_clientsession(hass), connection[CONF_URL], connection[CONF_TOKEN])


class HomeCoordinator(DataUpdateCoordinator[Snapshot]):
    """Never polls: a refresh only connects, and the stream does the rest."""

    config_entry: HomeEntry
    info: Info
    engine_device: dr.DeviceEntry

    def __init__(self, hass: HomeAssistant, entry: HomeEntry) -> None:
        super().__init__(hass, LOGGER, config_entry=entry, name=TITLE, always_update=False)
        self.client = client_for(hass, entry.data)
        self.episodes = SignalType[Episode](f"{DOMAIN} episodes {entry.entry_id}")
        self._stream: Stream | None = None
        self._stop_forwarding: CALLBACK_TYPE = lambda: None
        self._grace_ends = 0.0

    @property
    def is_connected(self) -> bool:
        return self._stream is not None

    def identifier(self, *parts: str) -> str:
        """What identifies an entity or device to Home Assistant, for as long as the engine's data lasts."""
        return "_".join((self.info.home, *parts))

    @callback
    def forward_inputs(self, settings: Settings) -> None:
        """Send the states of the entities in these settings, in place of any others."""
        if self._stream:
            self._stop_forwarding()
            inputs = [entity["id"] for entity in settings["entities"]]
            self._stop_forwarding = async_forward_states(self.hass, self.config_entry, self._stream, inputs)

    async def async_stay_connected(self) -> None:
        """Follow the stream and reconnect whenever it ends, until the user has to give a new token."""
        while not isinstance(self.last_exception, ConfigEntryAuthFailed):
            if self._stream:
                await self._async_follow(self._stream)
            await asyncio.sleep(RETRY_SECONDS)
            await self.async_refresh()

    @override
    async def async_shutdown(self) -> None:
        await super().async_shutdown()
        await self._async_disconnect()

    @override
    async def _async_update_data(self) -> Snapshot:
        if self._stream:
            return self.data
        try:
            return await self._async_connect()
        except WrongTokenError as error:
            raise ConfigEntryAuthFailed(translation_domain=DOMAIN, translation_key=error.key) from error
        except EngineError as error:
            await self._async_disconnect()
            if isinstance(error, VersionError):
                self._ask_for_update(error)
            if self.hass.loop.time() < self._grace_ends:
                return self.data
            raise UpdateFailed(
                translation_domain=DOMAIN,
                translation_key=error.key,
                translation_placeholders=error.placeholders,
            ) from error

    async def _async_connect(self) -> Snapshot:
        info = await self.client.info()
        ir.async_delete_issue(self.hass, DOMAIN, self.config_entry.entry_id)
        if info.home != self.config_entry.unique_id:
            raise OtherHomeError
        self.info = info
        self._register_engine()
        settings = await self.client.settings()
        self._stream = await self.client.stream()
        self.forward_inputs(settings)
        return await self._stream.snapshot()

    async def _async_follow(self, stream: Stream) -> None:
        try:
            async for message in stream:
                self._apply(message)
        except EngineError as error:
            LOGGER.warning("Connecting again: %s", error)
        self._grace_ends = self.hass.loop.time() + GRACE_SECONDS
        await self._async_disconnect()

    async def _async_disconnect(self) -> None:
        stream, self._stream = self._stream, None
        self._stop_forwarding()
        self._stop_forwarding = lambda: None
        if stream:
            await stream.close()

    @callback
    def _apply(self, message: Message) -> None:
        match message:
            case Snapshot():
                self.async_set_updated_data(message)
            case RoomChange() if room := self.data.room(message.room):
                room.now = message.now
                self.async_update_listeners()
            case Episode():
                async_dispatcher_send(self.hass, self.episodes, message)

    @callback
    def _register_engine(self) -> None:
        self.engine_device = dr.async_get(self.hass).async_get_or_create(
            config_entry_id=self.config_entry.entry_id,
            identifiers={(DOMAIN, self.identifier())},
            entry_type=dr.DeviceEntryType.SERVICE,
            name=TITLE,
            sw_version=self.info.version,
        )

    @callback
    def _ask_for_update(self, error: VersionError) -> None:
        ir.async_create_issue(
            self.hass,
            DOMAIN,
            self.config_entry.entry_id,
            is_fixable=False,
            severity=ir.IssueSeverity.ERROR,
            translation_key=error.key,
            translation_placeholders=error.placeholders,
        )
