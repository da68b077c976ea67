"""Reads a recording: a folder of sensor files, or a bare history export."""

import sys
from array import array
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np

from sensor_bridge.arrays import read_frames
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.recordings import frames_file, read_sensors
from sensor_bridge.tables import read_table

from .choice import left_out
from .esphome_radar import is_target
from .numbers import plain_spellings
from .radars import combine_radars
from .robots import without_robots
from .sensors import Sensor
from .states import StateLog, parse_state
from .text import clean_name, name_key
from .times import format_time, parse_time

LONGEST_RECORDING_DAYS = 1100
_LARGEST_STATES = 1_000_000_000
_DAY = 86_400

StateRow = tuple[str, str, float]


@dataclass(frozen=True)
class Recording:
    sensors: list[Sensor]
    states: dict[str, StateLog]
    frames: dict[str, Frames]
    start: float
    end: float
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each entity that is not among the sensors says nothing about people. Its states are still there, as read."""


def read_recording(path: Path) -> Recording:
    if path.is_dir():
        sensors = _read_sensors(path)
        entities = {sensor.id for sensor in sensors if sensor.modality is Modality.STATE}
        states, targets = _read_states(path / "states.csv") if entities else ({}, [])
        if states and not entities & states.keys():
            raise InputError(f"{path / 'states.csv'}: none of its entities is listed in sensors.csv")
        frames = {s.id: read_frames(frames_file(path, s.id), s.modality) for s in sensors if s.id not in entities}
        sensors += [other for other in map(Sensor, sorted(states.keys() - entities)) if other.is_robot]
    else:
        states, targets = _read_states(path)
        sensors, frames = [Sensor(entity) for entity in sorted(states)], {}
    start, end = _extent(path, {**states, **frames})
    useless = left_out(sensors, states)
    sensors, radars = combine_radars(sensors)
    for sensor, radar in radars.items():
        radar.add(targets)
        frames[sensor.id] = Frames.join([radar.frames_until(day) for day in [*np.arange(start, end, _DAY), end]])
    states = {s.id: states[s.id].in_base_unit("" if s.id in useless else s.unit) for s in sensors if s.id in states}
    chosen = [sensor for sensor in sensors if sensor.id not in useless]
    return Recording(chosen, without_robots(sensors, states, end), frames, start, end, useless)


def _read_sensors(folder: Path) -> list[Sensor]:
    rooms: dict[str, str] = {}
    seen: dict[str, Sensor] = {}

    def describe(id: str, modality: Modality, room: str, device_class: str, unit: str, role: str, name: str) -> Sensor:
        clean_name(id)  # An id is shown where there is no name.
        id = id.lower() if modality is Modality.STATE else id
        room = rooms.setdefault(name_key(room), clean_name(room))
        sensor = Sensor(id, modality, room, device_class.lower(), unit, role.lower(), clean_name(name))
        if seen.setdefault(id, sensor) != sensor:
            raise InputError(f"{id} is listed twice, in different ways")
        return sensor

    return read_sensors(folder, describe, ["device_class", "unit", "role", "name"])


def _read_states(path: Path) -> tuple[dict[str, StateLog], list[StateRow]]:
    """Each entity's log, and the rows of radar targets as they are: to those, `unknown` is not `unavailable`."""

    def parse(entity: str, state: str, changed: str) -> StateRow:
        if not entity:
            raise InputError("the entity_id is empty")
        return entity.lower(), state, parse_time(changed)

    if path.exists() and path.stat().st_size > _LARGEST_STATES:
        raise InputError(f"{path}: is over the limit of {_LARGEST_STATES / 1e9:g} GB; split it into several files")
    times: dict[str, array[float]] = defaultdict(lambda: array("d"))
    states: dict[str, list[str]] = defaultdict(list)
    for entity, state, time in read_table(path, ["entity_id", "state", "last_changed"], parse):
        times[entity].append(time)
        states[entity].append(sys.intern(state))
    try:
        plain = plain_spellings(dict.fromkeys(chain(*states.values())))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    values = {cell: parse_state(text) for cell, text in plain.items()}
    logs = {entity: StateLog.of(times[entity], [values[state] for state in states[entity]]) for entity in times}
    targets = [
        (entity, plain[state].lower(), time)
        for entity in filter(is_target, times)
        for state, time in zip(states[entity], times[entity], strict=True)
    ]
    return logs, targets


def _extent(path: Path, series: Mapping[str, StateLog | Frames]) -> tuple[float, float]:
    if not (edges := [float(one.t[edge]) for one in series.values() if len(one) for edge in (0, -1)]):
        raise InputError(f"{path}: holds no readings")
    start, end = min(edges), max(edges)
    if end - start > LONGEST_RECORDING_DAYS * _DAY:
        raise InputError(
            f"{path}: runs from {format_time(start)} to {format_time(end)}; the limit is {LONGEST_RECORDING_DAYS} days"
        )
    return start, end
