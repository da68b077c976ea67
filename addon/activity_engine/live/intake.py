"""The recent past, as it arrives: held for recognition, and handed over in batches for storage."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames

from ..features import GRACE, LEAD_IN, MEMORY, READERS, VISIT_GAP, History, occupied_time
from ..recording import (
    EsphomeRadar,
    Sensor,
    StateLog,
    clean_name,
    combine_radars,
    is_fooled,
    is_robot_about,
    parse_state,
    renamed,
)
from .containment import contained
from .frame_queue import FrameQueue

MOST_FAST_SENSORS = 500
_MOST_AHEAD = 60.0
_SLACK = 3600.0  # A log that has been cut must be read anew, so that is done seldom.
_UNAVAILABLE = "unavailable"


class Intake:
    def __init__(self, past: History, backgrounds: Mapping[str, np.ndarray], now: float) -> None:
        states = {entity: log[log.t < now] for entity, log in past.states.items()}
        self.history = History(past.sensors, states, {}, now, now)
        self.newcomers: list[Sensor] = []
        """Fast sensors that have begun to report, and that the home may not know yet."""
        self.latest: dict[str, Frames] = {}
        """What each fast sensor sent last."""
        self.queue = FrameQueue(backgrounds)
        self._reporting: dict[str, Sensor] = {}
        self._entities: dict[str, Sensor] = {}
        self._robots: list[Sensor] = []
        self._fooled: set[str] = set()
        """Motion sensors that are on, but perhaps only for a robot."""
        self._states: dict[str, str] = {}
        self._radars: dict[Sensor, EsphomeRadar] = {}
        self._radar_entities: set[str] = set()
        self._unsaved_from: dict[str, float] = {}

    def expect(self, sensors: list[Sensor], entities: list[Sensor], now: float) -> None:
        """Take on the home's sensors, and the entities that Home Assistant is to forward."""
        self.history.sensors = sensors
        known = {sensor.id for sensor in sensors}
        self._reporting = {id: sensor for id, sensor in self._reporting.items() if id in known}
        if entities != (before := list(self._entities.values())):
            self._rename(renamed(before, entities))
            states = {entity.id: self._states.get(entity.id, _UNAVAILABLE) for entity in entities}
            self.add_states(dict.fromkeys(self._states.keys() - states.keys(), _UNAVAILABLE), now)
            self._entities, self._states = {entity.id: entity for entity in entities}, states
            self._robots, self._radars = [entity for entity in entities if entity.is_robot], combine_radars(entities)[1]
            self._radar_entities = {entity for radar in self._radars.values() for entity in radar.entities}
            self._feed_radars(states, now)

    def add_frames(self, sensor: Sensor, frames: Frames, now: float) -> None:
        if sensor.modality not in READERS or not len(frames):
            return
        if frames.t.max() > now + _MOST_AHEAD:
            raise InputError("its frames are from the future; check the device's clock")
        if self._reporting.get(sensor.id) != sensor:
            self._check_newcomer(sensor)
            self._reporting[sensor.id] = sensor
            self.newcomers.append(sensor)
        self.queue.add(sensor.id, frames)
        self.latest[sensor.id] = frames

    def add_states(self, states: Mapping[str, str], now: float) -> None:
        changed = {entity: state for entity, state in states.items() if self._states.get(entity, state) != state}
        self._states |= changed
        self._feed_radars(changed, now)
        self._fooled -= changed.keys()
        for entity in changed.keys() - self._radar_entities:
            self._log(entity, changed[entity], now)
        begun = [entity for entity, state in changed.items() if state == "on"]
        if begun and is_robot_about(self._robots, self.history.states, now):
            for entity in [entity for entity in begun if is_fooled(self._entities[entity])]:
                self._fooled.add(entity)
                self._log(entity, "off", now)

    def recall(self, past: History, saved: float) -> None:
        """Take the stored states, which have grown, in place of those that were handed over by that time."""
        for entity, stored in past.states.items():
            cut, live = min(saved, self._unsaved_from.get(entity, saved)), self.history.states.get(entity)
            log, since = stored[stored.t < cut], live[live.t >= cut] if live else None
            if log:
                self.history.states[entity] = log.then(since) if since else log

    def lose_states(self, now: float) -> None:
        self.add_states(dict.fromkeys(self._states, _UNAVAILABLE), now)

    def follow_jump(self, before: float, now: float) -> History:
        """Begin anew on a clock that has been set. Gives what has not been stored from before."""
        states, history = dict(self._states), self.history
        self.lose_states(before)
        unsaved = self.take_unsaved(before)
        self.queue.begin_anew()
        self._radars, self.latest = combine_radars(list(self._entities.values()))[1], {}
        history.states = {entity: log[log.t < now] for entity, log in history.states.items()}
        history.signals, history.start, history.end = {}, now, now
        self.add_states(states, now)
        return unsaved

    def digest(self, now: float) -> None:
        """Bring the history up to now."""
        while self._fooled and not is_robot_about(self._robots, self.history.states, now):
            self._log(self._fooled.pop(), "on", now)
        for sensor, radar in self._radars.items():
            with contained(f"Reading {sensor.id}"):
                self.add_frames(sensor, radar.frames_until(now), now)
        for id, new in self.queue.take_signals():
            old = self.history.signals.get(id)
            self.history.signals[id] = old.renewed(new) if old else new
            self._unsaved_from.setdefault(id, float(new.t[0]))
        self.history.end = now

    def take_unsaved(self, now: float) -> History:
        """What has not been stored yet. What recognition no longer needs is then let go."""
        self.digest(now)
        history, unsaved = self.history, self._unsaved_from
        # A newcomer is in no room yet, so its first tick would not be kept, and learning would not know of it.
        waiting = {
            id: unsaved.pop(id) for id in (unsaved.keys() & history.signals) - {one.id for one in history.sensors}
        }
        signals = occupied_time(history).signals
        batch = History(
            history.sensors,
            {id: log[log.t >= unsaved[id]] for id, log in history.states.items() if id in unsaved},
            {id: one.since(unsaved[id] - LEAD_IN) for id, one in signals.items() if id in unsaved},
            history.start,
            now,
        )
        long = [id for id, log in history.states.items() if len(log) > 1 and log.t[1] < now - MEMORY - _SLACK]
        history.states |= {id: history.states[id].since(now - MEMORY) for id in long}
        history.signals.update({id: one.since(one.t[-1] - 2 * VISIT_GAP) for id, one in history.signals.items()})
        # A state that still holds is handed over again, which shows that it was still being watched.
        self._unsaved_from = {id: float(log.t[-1]) for id, log in batch.states.items() if log.known[-1:].any()}
        self._unsaved_from |= waiting
        return batch

    def is_reporting(self, id: str, now: float) -> bool:
        log, frames = self.history.states.get(id), self.latest.get(id)
        return bool((log and log.known[-1]) or (frames and now - frames.t[-1] <= GRACE))

    def _check_newcomer(self, sensor: Sensor) -> None:
        for name in (sensor.id, sensor.room):
            clean_name(name)
        known = {one.id: one.modality for one in [*self._reporting.values(), *self.history.sensors]}
        if known.get(sensor.id, sensor.modality) is not sensor.modality:
            raise InputError(f"it is a {known[sensor.id]} sensor in this home, not {sensor.modality}")
        if sensor.id not in known and sum(modality in READERS for modality in known.values()) >= MOST_FAST_SENSORS:
            raise InputError(f"this home already has the limit of {MOST_FAST_SENSORS} sensors that send frames")

    def _log(self, entity: str, state: str, now: float) -> None:
        row = StateLog.of([now], [parse_state(state)]).in_base_unit(self._entities[entity].unit)
        log = self.history.states.get(entity)
        self.history.states[entity] = log.then(row) if log else row
        self._unsaved_from.setdefault(entity, now)

    def _rename(self, ids: Mapping[str, str]) -> None:
        tables: list[dict[str, Any]] = [self.history.states, self.history.signals, self._states, self._unsaved_from]
        for table in [*tables, self._entities]:
            table.update({new: table.pop(old) for old, new in ids.items() if old in table})
        self._fooled = {ids.get(entity, entity) for entity in self._fooled}

    def _feed_radars(self, states: Mapping[str, str], now: float) -> None:
        for radar in self._radars.values():
            radar.add((entity, state, now) for entity, state in states.items())
