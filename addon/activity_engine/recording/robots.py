"""A robot vacuum sets off motion sensors, and is not a person."""

from collections.abc import Iterable, Mapping

import numpy as np

from .sensors import Sensor
from .states import StateLog

_SETTLING = 120.0  # How long a sensor may go on showing a robot that has stopped.
_MOVING = ["cleaning", "returning", "on"]
_LONGEST_RUN = 4 * 3600.0  # No battery lasts longer: a robot that says so has lost touch.
_WATCHERS = {"motion", "occupancy", "presence", "moving", "pir", "movement", "bewegung"}
_FURNITURE = {"bed", "sofa", "couch", "chair", "seat", "toilet"}


def is_fooled(sensor: Sensor) -> bool:
    """Whether it would take a robot for a person. A bed's pressure mat or a camera's person detector would not."""
    kinds = {sensor.device_class} if sensor.device_class else set(sensor.words)
    is_mat = "motion" not in kinds and _FURNITURE.intersection(sensor.own_words)
    spared = sensor.role or is_mat or "person" in sensor.words
    return sensor.domain == "binary_sensor" and bool(kinds & _WATCHERS) and not spared


def without_robots(sensors: Iterable[Sensor], states: Mapping[str, StateLog], now: float) -> dict[str, StateLog]:
    """The logs, with motion that began while a robot was about read as off until the robot has settled."""
    logged = [sensor for sensor in sensors if states.get(sensor.id)]
    runs = _runs(logged, states)
    fooled = [sensor.id for sensor in logged if is_fooled(sensor)] if len(runs) else []
    return {**states, **{id: _calmed(states[id], runs, now) for id in fooled}}


def is_robot_about(sensors: Iterable[Sensor], states: Mapping[str, StateLog], now: float) -> bool:
    return any(start <= now < end for start, end in _runs(sensors, states))


def _runs(sensors: Iterable[Sensor], states: Mapping[str, StateLog]) -> np.ndarray:
    """Rows of start and end, in order and apart."""
    spans: list[tuple[float, float]] = []
    for log in filter(None, (states.get(sensor.id) for sensor in sensors if sensor.is_robot)):
        moving = np.isin(log.words, _MOVING)
        ends = np.minimum(np.append(log.t[1:], np.inf), log.t + _LONGEST_RUN)
        spans += zip(log.t[moving], ends[moving] + _SETTLING, strict=True)
    runs: list[list[float]] = []
    for start, end in sorted(spans):
        if runs and start <= runs[-1][1]:
            runs[-1][1] = max(runs[-1][1], end)
        else:
            runs.append([start, end])
    return np.array(runs)


def _calmed(log: StateLog, runs: np.ndarray, now: float) -> StateLog:
    run_end = np.append(-np.inf, runs[:, 1])[np.searchsorted(runs[:, 0], log.t, "right")]
    fooled = (log.words == "on") & (log.t < run_end)
    # What outlasts the robot is someone after all.
    outlasts = fooled & (run_end < np.append(log.t[1:], np.inf)) & (run_end <= now)
    t = np.append(log.t, run_end[outlasts])
    words = np.append(np.where(fooled, "off", log.words), log.words[outlasts])
    return StateLog(t, np.append(log.numbers, log.numbers[outlasts]), words)[np.argsort(t, kind="stable")]
