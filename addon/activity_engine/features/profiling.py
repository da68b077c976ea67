"""Works out each entity's profile, from what kind of thing it is and from how it has behaved."""

import numpy as np
from msgspec.structs import replace

from ..recording import Sensor, StateLog
from .history import History
from .profiles import IDLE_WORDS, Evidence, Profile
from .spans import Spans
from .tracks import NO_STATES, Track

_PRESSED_DOMAINS = {"event", "button", "input_button", "scene", "tag"}
_SWITCHED_DOMAINS = {"light", "switch", "cover", "lock", "fan", "climate", "input_boolean"}
_BACKSTAGE_DOMAINS = {
    *("select", "number", "text", "update", "camera", "image", "automation", "script"),
    *("sun", "weather", "zone", "calendar", "person", "device_tracker", "vacuum"),
}
_OPENINGS = {"door", "garage_door", "window", "opening", "lock", "plug", "contact"}
_PRESENCE = {"motion", "occupancy", "presence"}
_USE = {"power", "current", "apparent_power", "volume_flow_rate", "sound_pressure", "count", "running", "vibration"}
_SURROUNDINGS = {
    *("temperature", "humidity", "illuminance", "pressure", "carbon_dioxide", "distance", "light"),
    *("signal_strength", "linkquality", "rssi", "battery", "voltage", "energy", "connectivity", "problem"),
    *("update", "timestamp", "seen", "uptime", "tamper"),
}
_KNOWN_CLASSES = _OPENINGS | _USE | _PRESENCE | _SURROUNDINGS
_BUSY_WORDS = {"on", "playing", "buffering", "open"}
_STANDBY = {"W": 5.0}

_MOST_WORDS = 12
_DAY = 86_400
_MOSTLY_ON = 0.6
_CYCLES_A_DAY = 8
_NEARBY = 120.0


def profile_room(sensors: list[Sensor], history: History, *, has_fast_sensors: bool) -> list[Profile]:
    logs = [history.states.get(sensor.id, NO_STATES) for sensor in sensors]
    tracks = [Track(_by_kind(sensor, log), log) for sensor, log in zip(sensors, logs, strict=True)]
    watchers = {sensor.id for sensor in sensors if _kind(sensor) in _PRESENCE}
    presence = Spans.union(track.signs for track in tracks if track.profile.id in watchers)
    profiles = [_by_habit(sensor, track, presence, history.end) for sensor, track in zip(sensors, tracks, strict=True)]
    if has_fast_sensors or any(profile.is_telling for profile in profiles):
        return profiles
    # With nothing better, a rise in humidity or light has to stand for a person.
    return [one if one.threshold is None else replace(one, evidence=Evidence.WHILE_ON) for one in profiles]


def _kind(sensor: Sensor) -> str:
    """A history export has no device classes, but entity ids usually end in one."""
    words = sensor.id.partition(".")[2].split("_")
    return sensor.device_class or next((word for word in reversed(words) if word in _KNOWN_CLASSES), "")


def _by_kind(sensor: Sensor, log: StateLog) -> Profile:
    domain, kind = sensor.id.partition(".")[0], _kind(sensor)
    if domain in _PRESSED_DOMAINS:
        return Profile(sensor.id, Evidence.ON_PRESS)
    numbers = log.numbers[~np.isnan(log.numbers)]
    if len(numbers) > np.count_nonzero(log.words != ""):
        low, high = np.quantile(numbers, [0.02, 0.999])
        if domain in _BACKSTAGE_DOMAINS or sensor.role == "fridge" or kind not in {"", *_USE, *_PRESENCE}:
            return Profile(sensor.id, Evidence.NEVER, threshold=float(low + high) / 2)
        # Clear of standby, and low enough for an appliance's gentlest setting.
        rise = max(0.05 * (high - low), 0.5 * abs(low), _STANDBY.get(sensor.base_unit, 0))
        return Profile(sensor.id, Evidence.WHILE_ON, threshold=float(low + rise))
    words = np.setdiff1d(log.words, IDLE_WORDS).tolist()
    if domain in _BACKSTAGE_DOMAINS or kind in _SURROUNDINGS or len(words) > _MOST_WORDS:
        evidence = Evidence.NEVER
    elif domain in _SWITCHED_DOMAINS or kind in _OPENINGS or not set(words) <= _BUSY_WORDS:
        evidence = Evidence.ON_CHANGE
    else:
        evidence = Evidence.WHILE_ON
    return Profile(sensor.id, evidence, tuple(words) if 1 < len(words) <= _MOST_WORDS else ())


def _by_habit(sensor: Sensor, track: Track, presence: Spans, end: float) -> Profile:
    """Trust an entity less if it turns out to be on whether or not anyone is there."""
    profile, use = track.profile, track.uses[0]
    watched, used = (float(spans.covered(np.array(end))) for spans in (track.online, use))
    if profile.evidence is not Evidence.WHILE_ON or sensor.device_class in _PRESENCE or watched < _DAY / 4:
        return profile
    if used > _MOSTLY_ON * watched:
        return replace(profile, evidence=Evidence.ON_CHANGE if profile.threshold is None else Evidence.NEVER)
    if profile.threshold is not None and len(presence) and len(use) > _CYCLES_A_DAY * watched / _DAY:
        # A fridge starts no more often with someone in the room than without.
        company = Spans.merged(presence.start - _NEARBY, presence.end + _NEARBY)
        by_chance = company.covered(np.array(end)) / watched
        if (company.since(use.start) == 0).mean() < min(0.5, by_chance + 0.25):
            return replace(profile, evidence=Evidence.NEVER)
    return profile
