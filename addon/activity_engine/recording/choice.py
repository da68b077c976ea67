"""Which of a recording's entities to leave out: by their kind or, where that is not given, by their behaviour."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from .kinds import CARRIED, TELLING, is_wanted, why_useless
from .own import echoes, own_entities
from .sensors import Sensor
from .states import StateLog

_USED = TELLING | {"power", "flow", "pir", "stove", "hob", "cooktop", "cooker", "oven", "fridge", "freezer", "tap"}
_MEASURES = _USED | CARRIED | {"temperature", "humidity", "illuminance", "distance"}
_AIR_AND_LIGHT = {"lux", "lx", "brightness", "light", "co2", "voc", "tvoc", "pm25", "pm2", "pm10", "aqi", "temp"}
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DAY = 86_400
_PUNCTUAL = 240.0  # Sunset moves by up to this much from one day to the next.
_FEWEST_DAYS = 4
_FEWEST_STEPS = 20


def left_out(sensors: Sequence[Sensor], states: Mapping[str, StateLog]) -> dict[str, str]:
    """The entities not to learn from, and why."""
    own = own_entities(sensors, states)
    reasons = dict.fromkeys(own, "Activity Discovery's own")
    reasons |= dict.fromkeys(echoes(sensors, states, own), "switched by an activity")
    for sensor in sensors:
        if why := reasons.get(sensor.id) or why_useless(sensor) or _why_by_behaviour(sensor, states):
            reasons[sensor.id] = why
    return reasons


def _why_by_behaviour(sensor: Sensor, states: Mapping[str, StateLog]) -> str | None:
    if is_wanted(sensor) or sensor.device_class or sensor.room or (log := states.get(sensor.id)) is None:
        return None
    if not len(log := log[log.known]):
        return "never available"
    if sensor.domain == "sensor" and _DATE.match(log.words[-1]):
        return "clock"
    if (log.words == log.words[0]).all() and len(np.unique(log.numbers)) == 1:
        return None if sensor.domain == "media_player" or _USED.intersection(sensor.words) else "never changes"
    if len(numbers := log[~np.isnan(log.numbers)]) > len(log) / 2:
        return None if _MEASURES.intersection(sensor.words) else _why_not_a_meter(sensor, numbers)
    if sensor.domain in ("light", "switch", "cover", "fan") and _keeps_time(log):
        return "on a timer"
    return "a camera's motion" if _has_person_detector(sensor, states) else None


def _why_not_a_meter(sensor: Sensor, log: StateLog) -> str | None:
    """A number that shows use rests at its lowest in between."""
    steps = np.diff(log.numbers)
    if np.count_nonzero(steps) < _FEWEST_STEPS:
        return None if log.numbers.max() >= 2 * log.numbers.min() >= 0 else "drifts"
    if np.count_nonzero(steps < 0) < 0.1 * np.count_nonzero(steps):
        return "total"
    low, high = log.numbers.min(), log.numbers.max()
    resting = np.diff(log.t)[log.numbers[:-1] <= low + 0.05 * (high - low)].sum() >= 0.3 * (log.t[-1] - log.t[0])
    stands_out = high >= 2 * low >= 0
    return None if resting and stands_out and not _AIR_AND_LIGHT.intersection(sensor.words) else "drifts"


def _keeps_time(log: StateLog) -> bool:
    """Whether nearly every change came a day after another."""
    changes = log.t[1:][log.words[1:] != log.words[:-1]]
    later = changes[changes > log.t[0] + _DAY]
    if len(later) < 2 * _FEWEST_DAYS:
        return False
    before = changes[np.searchsorted(changes, later - _DAY - _PUNCTUAL)]
    return bool((np.abs(later - _DAY - before) <= _PUNCTUAL).mean() > 0.8)


def _has_person_detector(sensor: Sensor, states: Mapping[str, StateLog]) -> bool:
    """A camera's motion is any change of light. Where it also detects persons, that says it better."""
    camera = sensor.id.removesuffix("_motion")
    detectors = (states.get(f"{camera}_person{ending}") for ending in ("", "_occupancy", "_detected"))
    return camera != sensor.id and any(log and (log.words == "on").any() for log in detectors)
