"""What the integration itself must remember across restarts."""

from collections.abc import Callable
from typing import Any, Literal, get_args

import probatio
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.storage import Store

from .const import DOMAIN, LOGGER

Subject = Literal["alerts", "cases", "delivered", "echoes", "questions", "settings", "summary"]


class Memory:
    def __init__(
        self, hass: HomeAssistant, entry: ConfigEntry, subject: Subject, contents: Callable[[], dict[str, Any]]
    ) -> None:
        self._store, self._entry, self._contents = _store(hass, entry, subject), entry, contents

    async def async_load[T](self, parse: Callable[[Any], T]) -> T:
        """A damaged file must not stop the alerts: at worst, somebody is told twice."""
        saved = await self._store.async_load()
        self._entry.async_on_unload(lambda: self._store.async_save(self._contents()))
        try:
            return parse(saved or {})
        except (probatio.Invalid, TypeError, ValueError) as error:
            LOGGER.warning("Passing over %s: %s", self._store.key, error)
            return parse({})

    @callback
    def save(self) -> None:
        self._store.async_delay_save(self._contents)


async def async_forget(hass: HomeAssistant, entry: ConfigEntry) -> None:
    for subject in get_args(Subject):
        await _store(hass, entry, subject).async_remove()


def _store(hass: HomeAssistant, entry: ConfigEntry, subject: str) -> Store[dict[str, Any]]:
    return Store(hass, 1, f"{DOMAIN}.{entry.entry_id}.{subject}", private=True, atomic_writes=True)
