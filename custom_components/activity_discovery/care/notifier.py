"""Tells people of alerts. Each look works out all that should be showing, so nothing rests on a timer."""

from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.event import async_track_time_interval
from homeassistant.helpers.start import async_at_started
from homeassistant.util import dt as dt_util

from ..client import parser
from ..clock import Jumps
from ..const import LOGGER
from ..coordinator import HomeEntry
from ..delivery import Address, Courier, Press, async_listen_for_buttons
from ..errors import EngineError
from ..memory import Memory
from ..texts import say, say_time
from .alerts import UNREACHABLE
from .escalation import ACKNOWLEDGE, Case, Escalation
from .lifeline import async_keep_up
from .models import Alert
from .names import alert_title
from .plan import plan_of
from .summary import DailySummary

LOOK_EVERY = timedelta(seconds=10)
_KEEP_CLOSED = timedelta(days=1)  # For an ending that could not be delivered.


@dataclass
class _Saved:
    cases: dict[str, Case] = field(default_factory=dict)
    """By tag."""
    snoozed: list[str] = field(default_factory=list)
    """The alerts whose latest case ended in a snooze that still lasts."""


class Notifier:
    def __init__(self, hass: HomeAssistant, entry: HomeEntry) -> None:
        self._hass, self._entry, self._coordinator = hass, entry, entry.runtime_data
        self._alerts = self._coordinator.alerts
        self._saved = _Saved()
        self._memory = Memory(hass, entry, "cases", lambda: asdict(self._saved))
        self._courier = Courier(hass, entry, self._note_attempt)
        self._summary, self._jumps = DailySummary(self._coordinator, self._look), Jumps()
        self._looked_at: dict[str, Alert] = {}

    async def async_start(self) -> None:
        self._saved = await self._memory.async_load(parser(_Saved))
        await self._courier.async_load()
        await self._summary.async_load()
        self._entry.async_on_unload(async_listen_for_buttons(self._hass, self._async_hear))
        self._entry.async_on_unload(async_at_started(self._hass, self._begin))  # Before that, targets are missing.

    @callback
    def _begin(self, hass: HomeAssistant) -> None:
        for stop in (
            self._coordinator.async_add_listener(self._look_at_news),
            async_track_time_interval(hass, self._tick, LOOK_EVERY, cancel_on_shutdown=True),
            async_keep_up(hass, self._entry),
        ):
            self._entry.async_on_unload(stop)
        self._look()

    @callback
    def _tick(self, _: datetime) -> None:
        self._alerts.review_doubts()
        self._summary.fetch_if_due(plan_of(self._entry))
        self._look()

    @callback
    def _look_at_news(self) -> None:
        if self._alerts.by_id is not self._looked_at:
            self._look()

    @callback
    def _look(self) -> None:
        plan, now, before = plan_of(self._entry), dt_util.utcnow(), asdict(self._saved)
        self._looked_at = self._alerts.by_id
        if jump := self._jumps.take():
            for case in self._saved.cases.values():
                case.move(jump)
        self._update_cases(now)
        summaries = self._summary.parcels(plan, self._courier.told(self._summary.tag))
        wanted = {(self._summary.tag, target): parcel for target, parcel in summaries.items()}
        for tag, case in self._saved.cases.items():
            told, failing = self._courier.told(tag), self._courier.failing(tag)
            parcels = Escalation(self._hass, plan, case, tag, now, told, failing).parcels()
            wanted |= {(tag, target): parcel for target, parcel in parcels.items()}
        self._courier.deliver(wanted, plan.voice)
        if asdict(self._saved) != before:
            self._memory.save()

    def _update_cases(self, now: datetime) -> None:
        cases = self._saved.cases
        on = {self._tag(alert): alert for alert in self._alerts.by_id.values() if alert.on}
        for tag, alert in on.items():
            if alert.id == UNREACHABLE and tag not in cases and self._alerts.doubts.engine_may_be_starting:
                continue
            title, since = alert_title(self._hass, self._entry, alert), min(alert.since or now, now)
            case = cases.setdefault(tag, Case(alert, title, since, was_snoozed=alert.id in self._saved.snoozed))
            name = self._alerts.seen_by(alert)
            case.alert, case.closed = alert, None
            case.outcome = say(self._hass, "acknowledged_by" if name else "acknowledged", name=name)
        for tag in cases.keys() - on.keys():
            if not (closed := cases[tag].closed):
                cases[tag].closed, cases[tag].outcome = now, self._ending(cases[tag].alert.id, now)
                self._saved.snoozed.append(cases[tag].alert.id)
            elif now > closed + _KEEP_CLOSED or not self._courier.told(tag):
                del cases[tag]
        alerts = self._alerts.by_id.values()
        self._saved.snoozed = [one.id for one in alerts if one.snoozed_until and one.id in self._saved.snoozed]

    def _ending(self, alert_id: str, now: datetime) -> str:
        if not (alert := self._alerts.by_id.get(alert_id)):
            return say(self._hass, "no_longer_watched")
        if alert.snoozed_until:
            return say(self._hass, "snoozed_until", time=say_time(self._hass, alert.snoozed_until))
        return say(self._hass, "over_since", time=say_time(self._hass, now))

    @callback
    def _note_attempt(self, address: Address, rang: bool) -> None:
        tag, target = address
        if rang and (case := self._saved.cases.get(tag)) and not (case.closed or case.alert.acknowledged):
            self._alerts.journal.note("notified", case.alert, target=target)
        self._look()

    async def _async_hear(self, press: Press) -> None:
        """A button on the notice of an earlier occurrence does nothing to a later one."""
        alerts = self._alerts.by_id.values()
        if not (alert := next((one for one in alerts if self._tag(one) == press.tag), None)):
            return
        if press.button == ACKNOWLEDGE:
            await self._alerts.async_acknowledge(alert, press.context)
        elif press.button.isdecimal():
            try:
                await self._alerts.async_snooze(alert, min(float(press.button), alert.longest_snooze))
            except EngineError as error:
                LOGGER.warning("Could not snooze %s, so it stays on: %s", alert.id, error)

    def _tag(self, alert: Alert) -> str:
        return self._coordinator.identifier(alert.key)
