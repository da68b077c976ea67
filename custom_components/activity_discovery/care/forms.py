"""The fields of care's steps."""

from collections.abc import Mapping
from typing import Any

import probatio
from homeassistant.const import PERCENTAGE, Platform, UnitOfTime
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.selector import Selector

from ..delivery import is_speaker, targets
from ..flows.forms import AREA, TEXT, TIME, WEB_ADDRESS, Fields, checkboxes, entity, number
from .plan import Plan

STAGES = ("home", "caregiver", "second")
_ROUTINE_LIMITS = (
    "still_hours",
    "stay_hours",
    "bathroom_minutes",
    "up_at_night_minutes",
    "out_at_night_minutes",
    "out_hours",
    "missed_minutes",
)
"""Zero turns one of these off. An empty field would let a slip do that."""

_FIXED_LIMITS = (
    "stove_minutes",
    "stove_longest_minutes",
    "fridge_minutes",
    "tap_minutes",
    "appliance_minutes",
    "offline_minutes",
    "battery_percent",
)
_NIGHT = ("night_starts", "night_ends")
_SCALES = {"minutes": (UnitOfTime.MINUTES, 1440), "hours": (UnitOfTime.HOURS, 168), "percent": (PERCENTAGE, 100)}


def limit_fields(limits: Mapping[str, Any]) -> Fields:
    numbers = {name: (limits[name] or 0, _amount(name, 0)) for name in (*_FIXED_LIMITS, *_ROUTINE_LIMITS)}
    times = {name: (limits[name], TIME) for name in _NIGHT}
    return {probatio.Required(name, default=value): field for name, (value, field) in (numbers | times).items()}


def limits_from(entered: Mapping[str, Any]) -> dict[str, Any]:
    times = {name: cv.time(entered[name]).isoformat() for name in _NIGHT}
    return {**entered, **times} | {name: entered[name] or None for name in _ROUTINE_LIMITS}


def sensor_fields(*, is_appliance: bool) -> Fields:
    fields: Fields = {probatio.Optional("name"): TEXT, probatio.Optional("room"): AREA}
    extras = {probatio.Optional("minutes"): _amount("minutes", 0.01), probatio.Optional("above"): number(step="any")}
    return fields | extras if is_appliance else fields


def plan_fields(hass: HomeAssistant, plan: Plan) -> Fields:
    """A target that has gone stays listed, so that it is dropped only on purpose."""
    offered = {target: target for target in plan.targets} | targets(hass)
    written = {target: label for target, label in offered.items() if not is_speaker(target)}
    waits = {"prompt_minutes": 0, "urgent_minutes": 1, "other_minutes": 1}
    return {
        **{probatio.Optional(stage): checkboxes(offered if stage == "home" else written) for stage in STAGES},
        probatio.Optional("voice"): entity(Platform.TTS),
        **{probatio.Required(name, default=getattr(plan, name)): _amount(name, least) for name, least in waits.items()},
        **{probatio.Optional(name): TIME for name in ("quiet_from", "quiet_until", "summary_at")},
        probatio.Optional("heartbeat"): WEB_ADDRESS,
    }


def flaw_in(plan: Plan) -> str | None:
    """The key of the error to show, if any."""
    flaws = {
        "caregiver_needed": (plan.second or plan.summary_at) and not plan.caregiver,
        "voice_needed": not plan.voice and any(target.startswith(Platform.MEDIA_PLAYER) for target in plan.home),
        "both_quiet_times": (plan.quiet_from is None) != (plan.quiet_until is None),
    }
    return next((key for key, is_there in flaws.items() if is_there), None)


def _amount(name: str, least: float) -> Selector[Any]:
    """The name ends in the unit."""
    unit, most = _SCALES[name.rpartition("_")[2]]
    return number(min=least, max=most, step="any", unit_of_measurement=unit)
