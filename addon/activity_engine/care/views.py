"""What care shows to others. docs/alerts.md describes each field."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from .words import Words


class Kind(StrEnum):
    STOVE = "stove_left_on"
    FRIDGE = "fridge_left_open"
    TAP = "tap_left_running"
    APPLIANCE = "appliance_left_on"
    STILL = "no_sign_of_life"
    STAY = "long_stay"
    UP_AT_NIGHT = "up_at_night"
    OUT_AT_NIGHT = "out_at_night"
    NOT_BACK = "not_back"
    MISSED = "activity_missed"
    OFFLINE = "sensor_offline"
    BATTERY = "battery_low"
    PAUSED = "monitoring_paused"


URGENT_KINDS = {Kind.STOVE, Kind.TAP, Kind.APPLIANCE, Kind.STILL, Kind.STAY, Kind.OUT_AT_NIGHT, Kind.NOT_BACK}


class AlertView(Struct, frozen=True):
    id: str
    kind: Kind
    room: str
    subject: str
    urgent: bool
    on: bool
    since: datetime | None
    occurrence: str
    reason: Words | None
    acknowledged: bool
    snoozed_until: datetime | None
    longest_snooze: int


class CareView(Struct, frozen=True):
    alerts: list[AlertView] = []
    away: bool = False
    visitor_until: datetime | None = None


class Coverage(Struct, frozen=True):
    kind: Kind
    room: str
    covered: bool
    reason: Words


class SensorHealth(Struct, frozen=True):
    id: str
    name: str
    room: str
    status: str
    last_heard: datetime | None
    battery: float | None


class LastSign(Struct, frozen=True):
    time: datetime
    room: str


class Summary(Struct, frozen=True):
    last_sign: LastSign | None
    lines: list[Words]
