"""Makes one radar of the x, y and speed entities that ESPHome gives each of an LD2450's targets."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from sensor_bridge.frames import Frames, Modality

from .units import base_unit, to_base

FRAME_SECONDS = 0.5
MOST_FRAMES = 14 * 86_400 * 2

# Home Assistant adds a number to the entity ids of a second device with the same name.
_ENTITY = re.compile(r"(?P<device>sensor\.\w*?)target_?(?P<target>[123])_(?P<quantity>x|y|speed)(?P<twin>_\d+)?")
_COLUMNS = {"x": 0, "y": 1, "speed": 3}
_UNAVAILABLE = math.inf


class _Entity(NamedTuple):
    target: int
    column: int
    scale: float


class EsphomeRadar:
    """Samples the entities on a fixed grid, as each changes on its own and is silent otherwise."""

    def __init__(self, sensor_id: str, entities: dict[str, _Entity]) -> None:
        self.id = sensor_id
        self.entities = entities
        self._changes = {entity: [(-math.inf, _UNAVAILABLE)] for entity in entities}
        self._next_tick: int | None = None

    def add(self, rows: Iterable[tuple[str, str, float]]) -> None:
        """Takes rows of entity id, state and Unix time, in any order. Other entities' rows are ignored."""
        for entity, state, time in rows:
            if entity in self.entities:
                self._changes[entity].append((time, _value(state) * self.entities[entity].scale))

    def frames_until(self, end: float) -> Frames:
        """The frames since the last call, up to the latest 14 days. An unavailable device makes none."""
        t = self._ticks_until(end)
        points = np.full((len(t), 3, 5), np.nan, np.float32)
        online = np.zeros(len(t), bool)
        for entity, (target, column, _) in self.entities.items():
            changes = sorted(self._changes[entity], key=lambda change: change[0])
            times, values = np.transpose(changes)
            held = values[times.searchsorted(t, side="right") - 1]
            online |= held != _UNAVAILABLE
            points[:, target, column] = np.where(held == _UNAVAILABLE, np.nan, held)
            self._changes[entity] = changes[times.searchsorted(end, side="right") - 1 :]
        # An empty slot reads 0 or unknown, depending on the version.
        occupied = ~np.isnan(points[..., 0]) & (points[..., 1] > 0)
        return Frames(Modality.RADAR, t[online], points[occupied], n=occupied.sum(axis=1)[online])

    def _ticks_until(self, end: float) -> np.ndarray:
        if self._next_tick is None:
            times = [time for changes in self._changes.values() for time, _ in changes[1:]]
            if not times or min(times) > end:
                return np.empty(0)
            self._next_tick = math.ceil(min(times) / FRAME_SECONDS)
        stop = max(math.floor(end / FRAME_SECONDS) + 1, self._next_tick)
        ticks = np.arange(max(self._next_tick, stop - MOST_FRAMES), stop)
        self._next_tick = stop
        return ticks * FRAME_SECONDS


def is_target(entity: str) -> bool:
    return _ENTITY.fullmatch(entity) is not None


def find_radars(units: Mapping[str, str | None]) -> list[EsphomeRadar]:
    """The radars among entities, given each one's unit. No unit means ESPHome's own: mm and mm/s."""
    devices: defaultdict[str, dict[str, _Entity]] = defaultdict(dict)
    for entity, unit in units.items():
        if found := _ENTITY.fullmatch(entity):
            usual = "mm/s" if found["quantity"] == "speed" else "mm"
            if base_unit(unit or usual) != base_unit(usual):
                continue  # Something else with a similar name.
            scale = to_base(1.0, unit or usual)
            radar = f"{found['device']}targets{found['twin'] or ''}"
            devices[radar][entity] = _Entity(int(found["target"]) - 1, _COLUMNS[found["quantity"]], scale)
    return [
        EsphomeRadar(radar, entities)
        for radar, entities in devices.items()
        if {_COLUMNS["x"], _COLUMNS["y"]} <= {entity.column for entity in entities.values()}
    ]


def _value(state: str) -> float:
    try:
        return value if abs(value := float(state)) < 1e6 else math.nan
    except ValueError:
        return _UNAVAILABLE if state == "unavailable" else math.nan
