"""A spare copy of the engine's settings, so that a stove stays watched when the engine is restored or replaced."""

from dataclasses import asdict, dataclass, field
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant

from ..client import EngineClient, parser
from ..issues import async_raise_issue
from ..memory import Memory
from ..models import Settings

_PUT_BACK = ("tier", "granularity", "rooms", "entities", "devices", "listening", "care")


@dataclass(frozen=True)
class _Copy:
    home: str = ""
    revision: int = 0
    settings: dict[str, Any] = field(default_factory=dict)


class Spare:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, client: EngineClient) -> None:
        self._hass, self._entry, self._client = hass, entry, client
        self._copy = _Copy()
        self._memory = Memory(hass, entry, "settings", lambda: asdict(self._copy))

    async def async_load(self) -> None:
        self._copy = await self._memory.async_load(parser(_Copy))

    async def async_settings(self) -> Settings:
        """The engine's, unless ours are newer. Then it is given those."""
        info, settings, ours = await self._client.info(), await self._client.settings(), self._copy
        is_empty = not (settings["entities"] or settings["devices"] or settings["care"]["sensors"])
        if ours.settings and (info.revision < ours.revision if info.home == ours.home else is_empty):
            changes = {name: value for name, value in ours.settings.items() if name in _PUT_BACK}
            if settings.get("endpoint") != ours.settings.get("endpoint"):
                changes["endpoint"] = None  # Consent may have been withdrawn since, and we have no key for ours.
            settings = await self._client.change_settings(changes)
            async_raise_issue(self._hass, self._entry, "restored", "restored")
        self._copy = _Copy(info.home, info.revision, dict(settings))
        if self._copy != ours:
            self._memory.save()
        return settings
