"""How to read an entity: which of its states mean "in use", and what that says about people."""

from enum import StrEnum

import msgspec
import numpy as np

from ..recording import Sensor, StateLog

_MOST_WORDS = 12
_IDLE_WORDS = ["", "off", "idle", "standby", "paused", "closed", "locked", "docked", "not_home", "clear"]
_BUSY_WORDS = {"on", "playing", "buffering", "open"}
_SWITCHED_DOMAINS = {"light", "switch", "cover", "lock", "fan", "climate", "input_boolean"}
_OPENINGS = {"door", "garage_door", "window", "opening", "lock", "plug", "contact"}
_USE = {"power", "current", "apparent_power", "volume_flow_rate", "sound_pressure", "count"}
_PRESENCE = {"motion", "occupancy", "presence", "moving", "vibration", "sound", "running"}
_SURROUNDINGS = {
    *("temperature", "humidity", "illuminance", "pressure", "carbon_dioxide", "distance", "light"),
    *("signal_strength", "linkquality", "rssi", "battery", "voltage", "energy", "connectivity", "problem"),
    *("update", "timestamp", "seen", "uptime", "tamper"),
}
_STANDBY = {"w": 5.0, "kw": 0.005}
_KNOWN_CLASSES = _OPENINGS | _USE | _PRESENCE | _SURROUNDINGS


class Evidence(StrEnum):
    """When an entity shows that someone is about."""

    WHILE_ON = "while_on"
    ON_CHANGE = "on_change"
    NEVER = "never"


class Profile(msgspec.Struct, frozen=True):
    """A numeric entity is in use above `threshold`, any other unless it is idle. `words` are its ways of use."""

    id: str
    evidence: Evidence
    words: tuple[str, ...] = ()
    threshold: float | None = None

    def uses(self, log: StateLog) -> list[np.ndarray]:
        """For each state, whether the entity is in use at all, and then whether in each of its ways."""
        if self.threshold is not None:
            return [log.numbers > self.threshold]
        return [~np.isin(log.words, _IDLE_WORDS), *(log.words == word for word in self.words)]

    def as_last_resort(self) -> "Profile":
        return self if self.threshold is None else Profile(self.id, Evidence.WHILE_ON, threshold=self.threshold)


def profile(sensor: Sensor, log: StateLog | None) -> Profile:
    numbers = log.numbers[~np.isnan(log.numbers)] if log else np.empty(0)
    words = np.setdiff1d(log.words, _IDLE_WORDS).tolist() if log else []
    domain = sensor.id.partition(".")[0]
    kind = sensor.device_class or _class_from_name(sensor.id)
    numeric = log is not None and len(numbers) > np.count_nonzero(log.words != "")
    if kind in _SURROUNDINGS or len(words) > _MOST_WORDS:
        evidence = Evidence.NEVER
    elif kind in _OPENINGS or domain in _SWITCHED_DOMAINS:
        evidence = Evidence.ON_CHANGE
    elif numeric or kind in _PRESENCE or set(words) <= _BUSY_WORDS:
        evidence = Evidence.WHILE_ON
    else:
        evidence = Evidence.ON_CHANGE
    if numeric:
        return Profile(sensor.id, evidence, threshold=_threshold(numbers, kind, sensor.unit))
    return Profile(sensor.id, evidence, tuple(words) if 1 < len(words) <= _MOST_WORDS else ())


def _class_from_name(entity: str) -> str:
    """A history export has no device classes, but entity ids usually end in one."""
    words = entity.partition(".")[2].split("_")
    return next((word for word in reversed(words) if word in _KNOWN_CLASSES), "")


def _threshold(numbers: np.ndarray, kind: str, unit: str) -> float:
    """A level clear of standby, and low enough for an appliance's gentlest setting."""
    low, high = np.quantile(numbers, [0.02, 0.999])
    if kind in _SURROUNDINGS:
        return float(low + high) / 2
    return float(low + max(0.05 * (high - low), 0.5 * abs(low), _STANDBY.get(unit.lower(), 0)))
