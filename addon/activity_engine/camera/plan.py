"""Which cameras teach, and until when."""

from typing import Annotated

import msgspec
from msgspec import Meta

from sensor_bridge.errors import InputError

_Room = Annotated[str, Meta(min_length=1, max_length=255)]
_Entity = Annotated[str, Meta(pattern=r"^camera\.\w+\Z", max_length=255)]
_LEAST_JUMP = 5.0


class PlanChange(msgspec.Struct, forbid_unknown_fields=True):
    cameras: Annotated[dict[_Room, _Entity], Meta(max_length=8)] | None = None
    days: Annotated[float, Meta(gt=0, le=14)] | None = None
    teaching: bool | None = None


class Plan(msgspec.Struct, frozen=True):
    cameras: dict[str, str] = {}
    """Entities by room."""
    days: float = 3
    until: float = 0

    def changed(self, change: PlanChange, now: float) -> "Plan":
        """Only starting afresh or with another length moves the end, so no repeating automation can put it off."""
        cameras, days = self.cameras if change.cameras is None else change.cameras, change.days or self.days
        if change.teaching and not cameras:
            raise InputError("teaching needs a camera; choose one in the integration's settings")
        if change.teaching is False or not cameras:
            return Plan(cameras, days)
        starts = change.teaching and (self.until <= now or days != self.days)
        return Plan(cameras, days, now + days * 86_400 if starts else self.until)

    def within(self, seconds: float, now: float) -> "Plan":
        """With at most this long to go, and no end once over, so that a clock set back cannot prolong or revive it."""
        if min(self.until - now, seconds) <= 0:
            return Plan(self.cameras, self.days)
        return Plan(self.cameras, self.days, now + seconds) if self.until - now > seconds + _LEAST_JUMP else self
