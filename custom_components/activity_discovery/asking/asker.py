"""Asks "what are you doing now?" on a phone, a few times a day at most, if the user has turned that on."""

import json
from datetime import timedelta
from urllib.parse import urlencode

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.util import dt as dt_util

from ..const import LOGGER
from ..coordinator import HomeEntry
from ..delivery import Notice, Press, async_listen_for_buttons, async_send
from ..errors import EngineError
from ..inputs.choice import is_private, sounds_private
from ..memory import Memory
from ..models import UNFAMILIAR, Room
from ..texts import say, say_activity

OPTION = "questions"
MOST_A_DAY = 5
LOOK_EVERY = timedelta(minutes=2)

_HOURS = range(9, 21)
_BUTTONS = 3


class Asker:
    def __init__(self, hass: HomeAssistant, entry: HomeEntry) -> None:
        self._hass, self._entry, self._coordinator = hass, entry, entry.runtime_data
        self._tag = f"question/{entry.entry_id}"
        self._memory = Memory(hass, entry, "questions", lambda: {"asked": self._asked})
        self._asked: list[float] = []
        self._puzzling: set[str] = set()

    async def async_start(self) -> None:
        self._asked = await self._memory.async_load(lambda saved: list(saved.get("asked", ())))
        self._entry.async_on_unload(async_listen_for_buttons(self._hass, self._async_answer))
        self._entry.async_on_unload(
            async_track_time_interval(self._hass, self._async_look, LOOK_EVERY, cancel_on_shutdown=True)
        )

    async def _async_look(self, _: object) -> None:
        """A room must puzzle the engine twice running, so that nobody is asked about walking through it."""
        rooms = self._coordinator.data.rooms if self._coordinator.last_update_success else []
        before, self._puzzling = self._puzzling, {room.id for room in rooms if self._is_puzzling(room)}
        choice = self._entry.options.get(OPTION, {})
        if "phone" in choice and self._is_due(choice["per_day"]) and (lasting := before & self._puzzling):
            try:
                await self._async_ask(min(lasting), choice["phone"])
            except EngineError as error:
                LOGGER.warning("Could not ask what is going on: %s", error)

    def _is_puzzling(self, room: Room) -> bool:
        area = ar.async_get(self._hass).async_get_area(room.id)
        learning = any(one.answers_needed and one.id == room.now.activity for one in room.activities)
        private = is_private(area) if area else sounds_private(room.name)
        return (room.now.status == UNFAMILIAR or learning) and not private

    def _is_due(self, per_day: int) -> bool:
        """Questions are spread over the day."""
        now = dt_util.now()
        today = [time for time in self._asked if dt_util.start_of_local_day(now).timestamp() <= time <= now.timestamp()]
        rested = now.timestamp() - max(today, default=0) >= len(_HOURS) * 3600 / (per_day + 1)
        return now.hour in _HOURS and len(today) < per_day and rested

    async def _async_ask(self, room: str, target: str) -> None:
        card = await self._coordinator.client.request("GET", f"questions/now?{urlencode({'room': room})}", dict)
        self._asked = [*self._asked[-MOST_A_DAY:], dt_util.now().timestamp()]
        self._memory.save()
        buttons = {
            json.dumps([room, card["start"], card["end"], name]): say_activity(self._hass, name)
            for name in card["suggestions"][:_BUTTONS]
        }
        await async_send(self._hass, target, Notice(self._tag, say(self._hass, "what_now"), card["summary"], buttons))

    async def _async_answer(self, press: Press) -> None:
        """However late the tap comes, it answers for the span that was shown."""
        if press.tag == self._tag:
            try:
                answer = zip(("room", "start", "end", "activity"), json.loads(press.button), strict=True)
                await self._coordinator.client.answer(dict(answer))
            except (EngineError, ValueError, TypeError) as error:
                LOGGER.warning("Could not store the answer from a notification: %s", error)
