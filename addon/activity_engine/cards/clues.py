"""What each of a room's sensors showed during a span, in a few words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sensor_bridge.frames import Modality

from ..features import Evidence, Observer
from ..features.sounds import names_heard
from ..features.tracks import Track
from ..recording import Sensor

_PRESENCE = {"motion", "occupancy", "presence"}
_SWITCHED = {"light": "on", "switch": "on", "fan": "on", "cover": "opened", "lock": "unlocked", "valve": "opened"}
_TELLING_RISES = {"humidity": (8, "%"), "temperature": (3, " °C")}
_PADDING = re.compile(r"(\s+(sensor|contact|power|occupancy|opening|state|detected|count|is on))+$", re.IGNORECASE)
_SLACK = 0.5  # Questions are rounded, and must not lose the change that they begin with.
_MOST_SOUNDS = 2


class Clue(NamedTuple):
    text: str
    words: set[str]
    """What names the thing, and its kind."""
    weight: float
    """How much of the span it accounts for, from 0 to 1."""


def find_clues(observer: Observer, place: str, start: float, end: float) -> list[Clue]:
    """Plain motion first, and then in the order in which things were first used."""
    sensors, found = {sensor.id: sensor for sensor in observer.history.sensors}, []
    for track in observer.tracks:
        sensor = sensors.get(track.profile.id) or Sensor(track.profile.id)
        words = {*sensor.words, *sensor.name.lower().split(), sensor.device_class, sensor.role, sensor.domain}
        label = _label(sensor, place)
        if not track.profile.is_telling:
            found += [(np.inf, Clue(f"{label} {rise}", words, 0.3)) for rise in _rises(track, words, start, end)]
        elif (delay := _first_sign(track, start, end)) is not None:
            weight = max(float(track.signs.share(np.array(start), np.array(end))), 0.3)
            text = f"{label} {_use(sensor, words, track, start, end)}".strip()
            found.append((-1.0 if label in _PRESENCE else delay, Clue(text, words, weight)))
    return [clue for _, clue in sorted(found, key=lambda pair: pair[0])]


def sounds_heard(observer: Observer, start: float, end: float) -> list[str]:
    microphones = [id for id, modality in observer.layout.modalities.items() if modality is Modality.SOUND]
    logged = filter(None, map(observer.history.signals.get, microphones))
    names = dict.fromkeys(name.replace("_", " ") for signals in logged for name in names_heard(signals, start, end))
    return list(names)[:_MOST_SOUNDS]


def seen_by(observer: Observer, start: float, end: float) -> list[str]:
    """The kinds of fast sensor that showed someone."""
    kinds = []
    for id, modality in observer.layout.modalities.items():
        if (signals := observer.history.signals.get(id)) and signals.present[
            slice(*np.searchsorted(signals.t, [start, end], "right"))
        ].any():
            kinds.append(str(modality))
    return list(dict.fromkeys(kinds))


def _first_sign(track: Track, start: float, end: float) -> float | None:
    """Seconds into the span. What stops as the span begins, or starts as it ends, is no part of it."""
    last = end - _SLACK if track.profile.evidence is Evidence.WHILE_ON else end + _SLACK
    signs = track.signs
    within = (signs.start < last) & ((signs.end > start + _SLACK) | (signs.start > start - _SLACK))
    return max(float(signs.start[within][0]) - start, 0) if within.any() else None


def _rows(t: np.ndarray, start: float, end: float) -> slice:
    """From the one that held at the start."""
    return slice(max(int(np.searchsorted(t, start, "right")) - 1, 0), int(np.searchsorted(t, end)))


def _label(sensor: Sensor, place: str) -> str:
    """Its name within a sentence that has already named the place."""
    title = re.sub(rf"^{re.escape(place)}\s+", "", sensor.title, flags=re.IGNORECASE)
    label = _PADDING.sub("", title)
    return " ".join(word.lower() if word.istitle() else word for word in label.split())


def _use(sensor: Sensor, words: set[str], track: Track, start: float, end: float) -> str:
    use, edges = track.uses[0], np.array([start - _SLACK, end])
    onsets, seconds = (float(np.diff(total(edges))[0]) for total in (use.count, use.covered))
    if track.profile.threshold is not None:
        return _level(sensor, words, track.log.numbers[_rows(track.log.t, start, end)], track.profile.threshold)
    if sensor.device_class in _PRESENCE or (not sensor.device_class and words & _PRESENCE):
        return ""
    if sensor.domain == "media_player":
        return "playing" if "playing" in track.log.words[_rows(track.log.t, start, end)] else "on"
    if sensor.domain in _SWITCHED:
        return _SWITCHED[sensor.domain] if onsets else "off" if _SWITCHED[sensor.domain] == "on" else "shut"
    if track.profile.evidence is Evidence.WHILE_ON and seconds >= 60:
        return f"{seconds / 60:.0f} min"
    return {0: "", 1: "once", 2: "twice"}.get(int(onsets), f"{onsets:.0f} times")


def _level(sensor: Sensor, words: set[str], numbers: np.ndarray, threshold: float) -> str:
    if not len(numbers := numbers[numbers > threshold]):
        return ""
    level, unit = float(np.sort(numbers)[len(numbers) // 2]), sensor.base_unit
    if "count" in words:
        return f"count up to {numbers.max():g}" if numbers.max() > 1 else ""
    if unit == "W" and level >= 1000:
        level, unit = level / 1000, "kW"
    return f"{'' if unit else 'at '}{round(level, 0 if abs(level) >= 10 else 1):g} {unit}"


def _rises(track: Track, words: set[str], start: float, end: float) -> Iterator[str]:
    numbers = track.log.numbers[_rows(track.log.t, start, end)]
    for kind, (least, unit) in _TELLING_RISES.items():
        if kind in words and len(numbers) and (rise := np.fmax.reduce(numbers) - numbers[0]) >= least:
            yield f"up {rise:.0f}{unit}"
