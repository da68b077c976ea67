"""Finds the product's own output in an export, so that it never learns from itself."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from .sensors import Sensor
from .states import StateLog

_STATUSES = ["empty", "unfamiliar", "offline"]
_SWITCHED = {"light", "switch", "fan", "media_player"}
_PROMPTLY = 3.0
_FEWEST_ECHOES = 3


def own_entities(sensors: Sequence[Sensor], states: Mapping[str, StateLog]) -> set[str]:
    """A room's activity sensor is known by its states, and names the room's other entities."""
    ids = {sensor.id for sensor in sensors}
    own = {id for id in ids if id.partition(".")[2].startswith("activity_discovery_")}
    for id in ids & states.keys():
        log = states[id]
        if (found := re.fullmatch(r"sensor\.(\w+)_activity(_\d+)?", id)) and np.isin(log.words, _STATUSES).any():
            names = {_slug(word) for word in set(log.words.tolist())} - {""}
            own |= {id, f"event.{found[1]}_episode", *(f"binary_sensor.{found[1]}_{name}" for name in names)}
            # A real occupancy sensor may have the same id, but it does not change in the same instant.
            zones = [other for other in ids & states.keys() if re.fullmatch(rf"\w+\.{found[1]}_\w*occupancy\w*", other)]
            own |= {zone for zone in zones if _follows(_changes(states[zone]), log.t - 0.02, 0.04)}
    return own & ids


def echoes(sensors: Sequence[Sensor], states: Mapping[str, StateLog], own: Collection[str]) -> set[str]:
    """What mostly comes on right after an activity does, and the meters that are named after it."""
    causes = np.sort(np.concatenate([np.empty(0), *(_onsets(states[id]) for id in own if id in states)]))
    unwatched = [sensor for sensor in sensors if not sensor.role and sensor.id in states]
    switched = [s for s in unwatched if s.domain in _SWITCHED and _follows(_onsets(states[s.id]), causes, _PROMPTLY)]
    meters = tuple(f"sensor.{sensor.id.partition('.')[2].removesuffix('_switch')}_" for sensor in switched)
    drawn = [s for s in unwatched if s.id.startswith(meters) and {"power", "current", "w"}.intersection(s.words)]
    return {sensor.id for sensor in switched + drawn}


def _follows(effects: np.ndarray, causes: np.ndarray, within: float) -> bool:
    delays = effects - np.append(-np.inf, causes)[np.searchsorted(causes, effects, "right")]
    return bool(np.count_nonzero(delays <= within) >= max(_FEWEST_ECHOES, len(effects) / 2))


def _changes(log: StateLog) -> np.ndarray:
    return np.asarray(log.t[1:][log.known[1:] & log.known[:-1]])


def _onsets(log: StateLog) -> np.ndarray:
    return np.asarray(log.t[np.isin(log.words, ["on", "playing"])])


def _slug(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[a-z0-9]+", plain))
