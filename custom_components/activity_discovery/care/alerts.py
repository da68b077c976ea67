"""The alerts as last known. They outlast the connection and a restart, since silence is not "all clear"."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from typing import Any

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import Context, HomeAssistant, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers.start import async_at_started
from homeassistant.util import dt as dt_util
from homeassistant.util.ulid import ulid_now

from ..client import parser
from ..clock import Jumps
from ..const import DOMAIN
from ..errors import EngineError
from ..memory import Memory
from ..texts import say, say_time
from .client import CareClient
from .doubts import Doubts
from .journal import Journal
from .models import Alert, Words

UNREACHABLE = "engine_unreachable"
_REACHABLE = Alert(UNREACHABLE, UNREACHABLE, longest_snooze=1440)


@dataclass
class _Known:
    engines: list[Alert] = field(default_factory=list)
    outage: Alert = _REACHABLE
    seen_by: dict[str, str] = field(default_factory=dict)
    """Who acknowledged each occurrence. It is kept here too, so that it counts while the engine is away."""


class Alerts:
    """The engine's alerts, and the one that it cannot give: that it is unreachable."""

    def __init__(self, hass: HomeAssistant, entry: ConfigEntry, client: CareClient, show: Callable[[], None]) -> None:
        self._hass, self._entry, self._client, self._show = hass, entry, client, show
        self._known, self._reported = _Known(), list[Alert]()
        self._memory = Memory(hass, entry, "alerts", lambda: asdict(self._known))
        self.journal, self.doubts, self._jumps = Journal(hass, entry), Doubts(), Jumps()
        self.by_id: dict[str, Alert] = {}
        self.doubted: set[str] = set()
        """The ids of those that the engine has on, and that are held back for now."""

    async def async_load(self) -> None:
        self._known = await self._memory.async_load(parser(_Known))
        self.by_id = self._gathered()
        self._entry.async_on_unload(async_at_started(self._hass, self.doubts.note_start))

    def seen_by(self, alert: Alert) -> str:
        return self._known.seen_by.get(alert.key, "")

    @callback
    def follow(self, alerts: list[Alert]) -> None:
        self._reported = alerts
        self._believe(_REACHABLE)

    @callback
    def review_doubts(self) -> None:
        if self.doubted:
            self._believe(self._known.outage)

    @callback
    def report_outage(self, cause: str) -> None:
        """Called at each failure to connect, so it also ends a snooze."""
        outage, now = self._known.outage, dt_util.utcnow()
        if (jump := self._jumps.take()) and outage.snoozed_until:
            self._set_outage(snoozed_until=outage.snoozed_until + jump)
        elif not outage.on and now >= (outage.snoozed_until or now):
            since = now - self.doubts.lost_for
            reason = Words(say(self._hass, UNREACHABLE, since=say_time(self._hass, since), cause=cause))
            self._set_outage(on=True, occurrence=ulid_now(), since=since, reason=reason)

    async def async_acknowledge(self, alert: Alert, context: Context | None) -> None:
        if not alert.on or alert.acknowledged:
            return
        user = await self._hass.auth.async_get_user(context.user_id) if context and context.user_id else None
        self._known.seen_by[alert.key] = (user and user.name) or ""
        self._update(context)
        if alert.id != UNREACHABLE:
            with suppress(EngineError):
                await self._client.acknowledge(alert.id)

    async def async_snooze(self, alert: Alert, minutes: float) -> None:
        if minutes > alert.longest_snooze:
            raise ServiceValidationError(
                translation_domain=DOMAIN,
                translation_key="snooze_too_long",
                translation_placeholders={"minutes": str(alert.longest_snooze)},
            )
        if alert.id != UNREACHABLE:
            await self._client.snooze(alert.id, minutes)
        elif alert.snoozed_until or (alert.on and minutes):
            self._set_outage(snoozed_until=dt_util.utcnow() + timedelta(minutes=minutes) if minutes else None)

    def _set_outage(self, **fields: Any) -> None:
        self._known.outage = replace(_REACHABLE, **fields)
        self._update()

    def _believe(self, outage: Alert) -> None:
        shown = {alert.key for alert in self._known.engines}
        news = (alert for alert in self._reported if alert.on and alert.key not in shown)
        doubted = {alert.id for alert in news if self.doubts.applies_to(alert)}
        engines = [
            replace(alert, on=False, occurrence="", since=None, reason=None) if alert.id in doubted else alert
            for alert in self._reported
        ]
        if (engines, outage, doubted) != (self._known.engines, self._known.outage, self.doubted):
            self._known.engines, self._known.outage, self.doubted = engines, outage, doubted
            self._update()

    def _gathered(self) -> dict[str, Alert]:
        return {
            alert.id: replace(alert, acknowledged=True) if alert.key in self._known.seen_by else alert
            for alert in (*self._known.engines, self._known.outage)
        }

    @callback
    def _update(self, context: Context | None = None) -> None:
        before, self.by_id = self.by_id, self._gathered()
        lasting = {alert.key for alert in self.by_id.values()}
        self._known.seen_by = {one: name for one, name in self._known.seen_by.items() if one in lasting}
        self._memory.save()
        self._show()
        for alert in self.by_id.values():
            self.journal.note_change(before.get(alert.id), alert, context)
