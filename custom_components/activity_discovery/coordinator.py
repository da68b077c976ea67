"""Keeps a connection to the engine, and the picture of the home that it pushes."""

import asyncio
from collections.abc import Mapping
from typing import override

from homeassistant.config_entries import ConfigEntry
from homeassistant.const import CONF_TOKEN, CONF_URL
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import ConfigEntryAuthFailed
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers.aiohttp_client import async_get_clientsession
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.update_coordinator import DataUpdateCoordinator, UpdateFailed
from homeassistant.util.signal_type import SignalType

from .care.alerts import Alerts
from .care.client import CareClient
from .care.models import CareChange
from .client import EngineClient, Stream
from .const import DOMAIN, FIRST_HOME, LOGGER, TITLE
from .errors import CannotConnectError, EngineError, MismatchError, OtherHomeError, WrongTokenError
from .inputs.supply import Supply
from .issues import async_end_issues, async_raise_issue
from .models import Episode, Info, Message, RoomChange, Snapshot

type HomeEntry = ConfigEntry[HomeCoordinator]

# As long as the engine holds a vanished sensor's value, so that a brief dropout changes nothing.
GRACE_SECONDS = 15
RETRY_SECONDS = 2


def client_for(hass: HomeAssistant, connection: Mapping[str, str]) -> EngineClient:
    return EngineClient(async_get_clientsession(hass), connection[CONF_URL], connection[CONF_TOKEN])


def first_home(entry: ConfigEntry) -> str:
    return str(entry.data.get(FIRST_HOME, entry.unique_id))


class HomeCoordinator(DataUpdateCoordinator[Snapshot]):
    """Never polls: a refresh only connects, and the stream does the rest."""

    config_entry: HomeEntry

    def __init__(self, hass: HomeAssistant, entry: HomeEntry) -> None:
        super().__init__(hass, LOGGER, config_entry=entry, name=TITLE, always_update=False)
        self.client = client_for(hass, entry.data)
        self.care = CareClient(self.client)
        self.alerts = Alerts(hass, entry, self.care, self.async_update_listeners)
        self.inputs = Supply(hass, entry, self.client)
        self.info: Info | None = None
        """Known once there has been a connection."""
        self.data = Snapshot(granularity=0, questions=0, rooms=[])
        self.episodes = SignalType[Episode](f"{DOMAIN} episodes {entry.entry_id}")
        self.engine_device = dr.async_get(hass).async_get_or_create(
            config_entry_id=entry.entry_id,
            identifiers={(DOMAIN, self.identifier())},
            entry_type=dr.DeviceEntryType.SERVICE,
            name=TITLE,
        )

    async def async_start(self) -> None:
        """Goes ahead without the engine, since its absence is an alert that somebody must give."""
        await self.alerts.async_load()
        await self.inputs.async_start()
        await self.async_refresh()

    def identifier(self, *parts: str) -> str:
        """What identifies an entity or device to Home Assistant, even if the engine is replaced."""
        return "_".join((first_home(self.config_entry), *parts))

    def room_changes(self, room_id: str) -> SignalType[()]:
        """They are most of what the engine says, so only that room's entities hear of them."""
        return SignalType(f"{DOMAIN} room {self.identifier(room_id)}")

    async def async_stay_connected(self) -> None:
        """Follow the stream, and reconnect whenever it ends. A refused token is not tried again."""
        while True:
            if stream := self.inputs.stream:
                await self._async_follow(stream)
            await asyncio.sleep(RETRY_SECONDS)
            if isinstance(self.last_exception, ConfigEntryAuthFailed):
                self._async_refresh_finished()
            else:
                await self.async_refresh()

    @override
    async def async_shutdown(self) -> None:
        await super().async_shutdown()
        await self.inputs.async_disconnect()

    @override
    async def _async_update_data(self) -> Snapshot:
        if self.inputs.stream:
            return self.data
        try:
            return await self._async_connect()
        except WrongTokenError as error:
            raise ConfigEntryAuthFailed(translation_domain=DOMAIN, translation_key=error.key) from error
        except EngineError as error:
            await self.inputs.async_disconnect()
            if isinstance(error, MismatchError):
                async_raise_issue(self.hass, self.config_entry, "engine", error.key, **error.placeholders)
            if self.info and self.alerts.doubts.lost_for.total_seconds() < GRACE_SECONDS:
                return self.data
            raise UpdateFailed(
                translation_domain=DOMAIN, translation_key=error.key, translation_placeholders=error.placeholders
            ) from error

    @callback
    @override
    def _async_refresh_finished(self) -> None:
        if self.last_update_success:
            self.alerts.follow(self.data.care.alerts)
        elif not self._awaits_first_contact:
            self.alerts.report_outage(str(self.last_exception))

    @property
    def _awaits_first_contact(self) -> bool:
        is_silent = self.last_exception and isinstance(self.last_exception.__cause__, CannotConnectError)
        return bool(is_silent) and not self.info and self.alerts.doubts.engine_may_be_starting

    async def _async_connect(self) -> Snapshot:
        info = await self.client.info()
        if info.home != self.config_entry.unique_id:
            raise OtherHomeError
        async_end_issues(self.hass, self.config_entry, "engine")
        dr.async_get(self.hass).async_update_device(self.engine_device.id, sw_version=info.version)
        snapshot = await (await self.inputs.async_connect()).snapshot()
        self.info = info
        self.alerts.doubts.note_connection(snapshot.care.alerts)
        return snapshot

    async def _async_follow(self, stream: Stream) -> None:
        try:
            async for message in stream:
                self._apply(message)
        except EngineError as error:
            LOGGER.warning("Connecting again: %s", error)
        self.alerts.doubts.note_loss()
        await self.inputs.async_disconnect()

    @callback
    def _apply(self, message: Message) -> None:
        match message:
            case Snapshot():
                self.async_set_updated_data(message)
                self.alerts.follow(message.care.alerts)
                self.config_entry.async_create_background_task(self.hass, self.inputs.async_catch_up(), "settings")
            case CareChange():
                self.data.care = message.care
                self.alerts.follow(message.care.alerts)
                self.async_update_listeners()
            case RoomChange() if room := self.data.room(message.room):
                room.now = message.now
                async_dispatcher_send(self.hass, self.room_changes(room.id))
            case Episode():
                async_dispatcher_send(self.hass, self.episodes, message)
