"""Takes a still each second from the cameras that the engine asks for, and from no others."""

import asyncio
from datetime import datetime, timedelta

from homeassistant.components.camera import async_get_image
from homeassistant.core import CALLBACK_TYPE, callback
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.util import dt as dt_util

from ..const import LOGGER
from ..coordinator import HomeCoordinator
from .client import TeachingClient

_WIDTH, _HEIGHT = 640, 480


class StillForwarder:
    def __init__(self, coordinator: HomeCoordinator) -> None:
        self._coordinator, self._client = coordinator, TeachingClient(coordinator.client)
        self._taking: dict[str, asyncio.Task[None]] = {}
        self._stop_timer: CALLBACK_TYPE | None = None

    @callback
    def start(self) -> None:
        entry = self._coordinator.config_entry
        entry.async_on_unload(self._coordinator.async_add_listener(self._follow))
        entry.async_on_unload(self._stop)
        self._follow()

    def _wanted(self) -> dict[str, str]:
        """The end is kept by this clock too, in case the engine's word never comes."""
        teaching = self._coordinator.data.camera
        is_on = teaching.until and dt_util.utcnow() < datetime.fromisoformat(teaching.until)
        rooms = teaching.recording if is_on and self._coordinator.inputs.stream else ()
        return {room: teaching.cameras[room] for room in rooms}

    @callback
    def _follow(self) -> None:
        if not self._coordinator.data.camera.recording:
            self._stop()
        elif not self._stop_timer:
            hass, second = self._coordinator.hass, timedelta(seconds=1)
            self._stop_timer = async_track_time_interval(hass, self._take_all, second, cancel_on_shutdown=True)

    @callback
    def _stop(self) -> None:
        if self._stop_timer:
            self._stop_timer()
            self._stop_timer = None

    @callback
    def _take_all(self, _: datetime) -> None:
        """A slow camera skips its turns."""
        hass, entry = self._coordinator.hass, self._coordinator.config_entry
        for room, camera in self._wanted().items():
            if room not in self._taking or self._taking[room].done():
                self._taking[room] = entry.async_create_background_task(hass, self._take(room, camera), "take a still")

    async def _take(self, room: str, camera: str) -> None:
        try:
            image = await async_get_image(self._coordinator.hass, camera, width=_WIDTH, height=_HEIGHT)
            if self._wanted().get(room) == camera:
                await self._client.send_still(room, image.content)
        except Exception as error:
            # Cameras raise what they like, with passwords in the text. The engine reports one that stays silent.
            LOGGER.debug("No still from %s: %s", camera, type(error).__name__)
