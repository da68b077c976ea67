"""Who is told, and when. It is kept in the config entry, as it is needed most while the engine is away."""

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import Annotated

import probatio
from homeassistant.config_entries import ConfigEntry
from homeassistant.util import dt as dt_util

from ..client import parser

OPTION = "notifications"

ClockTime = Annotated[time, probatio.AsTime()]


@dataclass(frozen=True)
class Plan:
    home: list[str] = field(default_factory=list)
    caregiver: list[str] = field(default_factory=list)
    second: list[str] = field(default_factory=list)
    voice: str | None = None
    prompt_minutes: float = 2.0
    urgent_minutes: float = 10.0
    other_minutes: float = 120.0
    quiet_from: ClockTime | None = None
    quiet_until: ClockTime | None = None
    summary_at: ClockTime | None = None
    heartbeat: str | None = None

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys([*self.home, *self.caregiver, *self.second]))

    def time_to_acknowledge(self, urgent: bool) -> timedelta:
        return timedelta(minutes=self.urgent_minutes if urgent else self.other_minutes)

    def is_quiet(self, now: datetime) -> bool:
        start, end, clock = self.quiet_from, self.quiet_until, dt_util.as_local(now).time()
        if start is None or end is None:
            return False
        return start <= clock < end if start <= end else not end <= clock < start


read_plan = parser(Plan)


def plan_of(entry: ConfigEntry) -> Plan:
    return read_plan(entry.options.get(OPTION, {}))
