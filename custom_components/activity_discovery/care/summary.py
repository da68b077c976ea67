"""The caregiver's daily summary."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass

from homeassistant.util import dt as dt_util

from ..client import parser
from ..coordinator import HomeCoordinator
from ..delivery import Notice, Parcel
from ..errors import EngineError
from ..memory import Memory
from ..texts import say
from .plan import Plan


@dataclass(frozen=True)
class _Latest:
    day: str = ""
    text: str = ""


class DailySummary:
    def __init__(self, coordinator: HomeCoordinator, on_news: Callable[[], None]) -> None:
        self._coordinator, self._on_news = coordinator, on_news
        self._hass, self._entry = coordinator.hass, coordinator.config_entry
        self.tag = coordinator.identifier("summary")
        self._latest = _Latest()
        self._memory = Memory(self._hass, self._entry, "summary", lambda: asdict(self._latest))
        self._fetching: asyncio.Task[None] | None = None

    async def async_load(self) -> None:
        self._latest = await self._memory.async_load(parser(_Latest))

    def fetch_if_due(self, plan: Plan) -> None:
        """Going by the local date, it comes once even on a day whose hour is skipped or repeated."""
        is_due = plan.summary_at is not None and dt_util.now().time() >= plan.summary_at
        if is_due and self._latest.day != _today() and (not self._fetching or self._fetching.done()):
            self._fetching = self._entry.async_create_background_task(self._hass, self._async_fetch(), "summarise")

    def parcels(self, plan: Plan, told: set[str]) -> dict[str, Parcel]:
        """By target. Once its day is over, it is only left showing."""
        if plan.summary_at is None or not self._latest.text:
            return {}
        notice = Notice(self.tag, say(self._hass, "summary"), self._latest.text)
        if self._latest.day == _today():
            return dict.fromkeys(plan.caregiver, Parcel(notice, self._latest.day))
        return dict.fromkeys(told, Parcel(notice, None))

    async def _async_fetch(self) -> None:
        with suppress(EngineError):
            day, summary = _today(), await self._coordinator.care.summary()
            self._latest = _Latest(day, "\n".join(line.text for line in summary.lines))
            self._memory.save()
            self._on_news()


def _today() -> str:
    return dt_util.now().date().isoformat()
