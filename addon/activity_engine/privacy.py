"""What the engine must not look at: paused rooms, sensors that are switched off, and time that was forgotten."""

from collections.abc import Iterable, Mapping

import msgspec
import numpy as np

from sensor_bridge.messages import Device

from .features import History, Spans
from .recording import WHOLE_HOME, Sensor, StateLog

EVERYWHERE = ""
"""In place of a room's id."""


class Privacy(msgspec.Struct, frozen=True):
    paused: frozenset[str] = frozenset()
    unused: dict[str, Sensor] = {}
    """The sensors that are switched off, by id."""

    def is_paused(self, room: str) -> bool:
        return room in self.paused or EVERYWHERE in self.paused

    def admits(self, sensor: Sensor) -> bool:
        return sensor.id not in self.unused and not any(may_sense(sensor, room) for room in self.paused)

    def resting(self, devices: Iterable[Device], used: Iterable[Sensor]) -> set[str]:
        """The devices that are in a paused room, or whose sensors are all switched off."""
        off, on = ({id.rpartition("_")[0] for id in ids} for ids in (self.unused, (sensor.id for sensor in used)))
        return {device.id for device in devices if self.is_paused(device.room or WHOLE_HOME) or device.id in off - on}


def may_sense(sensor: Sensor, room: str) -> bool:
    """A wearable may be in any room."""
    return sensor.roams or room in (EVERYWHERE, sensor.room or WHOLE_HOME)


def censor(history: History, blanks: Mapping[str, Spans]) -> History:
    """The history as if each sensor had been offline during its blanks."""
    states, signals = dict(history.states), dict(history.signals)
    for id, spans in blanks.items():
        if states.get(id):
            states[id] = _censor_states(states[id], spans, history.end)
        if id in signals:
            signals[id] = signals[id][_outside(spans, signals[id].t)]
    states, signals = {id: log for id, log in states.items() if log}, {id: one for id, one in signals.items() if one}
    return msgspec.structs.replace(history, states=states, signals=signals)


def _censor_states(log: StateLog, blanks: Spans, end: float) -> StateLog:
    """A state that still holds when a blank ends is taken to begin then."""
    lost, regained = (t[(t > log.t[0]) & (t <= end)] for t in (blanks.start, blanks.end))
    t = np.union1d(log.t[_outside(blanks, log.t)], np.append(lost, regained))
    held, hidden = log[np.searchsorted(log.t, t, "right") - 1], ~_outside(blanks, t)
    return StateLog(t, np.where(hidden, np.nan, held.numbers), np.where(hidden, "", held.words))


def _outside(blanks: Spans, t: np.ndarray) -> np.ndarray:
    return np.asarray(t >= np.append(-np.inf, blanks.end)[blanks.count(t)])
