"""What the user has chosen to have watched, and the limits."""

from datetime import time
from typing import Annotated, Literal

from msgspec import Meta, Struct

Role = Literal["", "stove", "fridge", "tap", "appliance", "bed", "exit"]
Text = Annotated[str, Meta(max_length=255)]
Minutes = Annotated[float, Meta(ge=0.01, le=1440)]
Hours = Annotated[float, Meta(ge=0.001, le=168)]


class Watched(Struct, frozen=True, forbid_unknown_fields=True):
    """An entity or a bridge's sensor. One that sees two appliances is listed once for each."""

    id: Annotated[str, Meta(min_length=1, max_length=255)]
    room: Text = ""
    device_class: Text = ""
    unit: Text = ""
    role: Role = ""
    name: Text = ""
    battery: Text = ""
    """The entity that tells of this sensor's battery."""
    minutes: Minutes | None = None
    """How long its appliance may be left, if not for the usual time."""
    above: Annotated[float, Meta(ge=-1e9, le=1e9)] | None = None
    """The reading, in its own unit, above which its appliance is on, if not the usual one."""


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """A routine's limit of None turns its alert off."""

    stove_minutes: Minutes = 10
    stove_longest_minutes: Minutes = 120
    fridge_minutes: Minutes = 3
    tap_minutes: Minutes = 5
    appliance_minutes: Minutes = 30
    offline_minutes: Minutes = 5
    battery_percent: Annotated[float, Meta(ge=0, le=100)] = 15
    still_hours: Hours | None = 6
    stay_hours: Hours | None = 12
    bathroom_minutes: Minutes | None = 90
    up_at_night_minutes: Minutes | None = 60
    out_at_night_minutes: Minutes | None = 15
    out_hours: Hours | None = 14
    missed_minutes: Minutes | None = 60
    night_starts: time = time(23)
    night_ends: time = time(6)

    def __post_init__(self) -> None:
        if self.night_starts.tzinfo or self.night_ends.tzinfo:
            raise ValueError("the night's times are on the home's own clock; leave out their offsets")
        if self.night_starts == self.night_ends:
            raise ValueError("the night must end at another time than it starts")


class CareSettings(Struct, frozen=True, forbid_unknown_fields=True):
    sensors: Annotated[list[Watched], Meta(max_length=1000)] = []
    limits: Limits = Limits()
    rooms: Annotated[dict[Text, Text], Meta(max_length=200)] = {}
    """Names by id, for rooms that are watched but not learned from."""
