"""A room as its sensors show it. Live or in replay, what is said of a tick rests only on what came before."""

from collections.abc import Iterator
from functools import lru_cache, reduce

import numpy as np

from sensor_bridge.frames import Modality

from .arrays import steps
from .daytime import day_angle
from .entities import Entities
from .history import History
from .layout import Layout
from .signals import TICK, Signals
from .spans import Spans, Stack
from .tracks import GRACE, Track, log_age
from .windows import WINDOW, latest_rows, window_features, window_width

VISIT_GAP = 300.0
MEMORY = 12 * 3600.0
"""How far back states matter."""

ENTITIES, CONTEXT, ELSEWHERE = "/entities", "/context", "/elsewhere"  # No sensor's id holds a slash.

Blocks = dict[str, np.ndarray]
"""Features by source, a row per tick. A row that starts with NaN is missing."""

_Sensors = tuple[tuple[Modality, Signals], ...]

_FAST_WINDOWS = np.array([WINDOW, 30.0])
_SLOW_WINDOWS = np.array([30.0, 120.0, 600.0])
_SEE_STILL_PEOPLE = {Modality.THERMAL, Modality.LIDAR, Modality.DEPTH, Modality.POSE}


class Observer:
    def __init__(self, layout: Layout, history: History) -> None:
        self.layout, self.history = layout, history
        self._own = Entities(layout.entities, history)
        self._others = {room: Entities(profiles, history) for room, profiles in layout.elsewhere.items()}
        self._onsets = lru_cache(1)(lambda *rooms: Spans.union(room.onsets for room in rooms))
        self._stack = lru_cache(1)(lambda *rooms: Stack([room.signs(0.0) for room in rooms]))
        self._signs = lru_cache(2)(_signs)

    @property
    def tracks(self) -> list[Track]:
        return self._entities.tracks

    @property
    def onsets_elsewhere(self) -> Spans:
        """The instants at which a sensor in another room began to show someone."""
        return self._onsets(*map(self._entities_in, self._others))

    def signs_in(self, room: str, gap: float = 0.0) -> Spans:
        """When a sensor showed someone in another room."""
        return self._entities_in(room).signs(gap)

    def signs(self, gap: float = 0.0) -> Spans:
        """When a sensor showed someone in the room. Bridging pauses of up to `gap` looks ahead."""
        own = self._own_signals()
        return self._signs(self._entities, own, gap) if own else self._entities.signs(gap)

    def changes(self) -> Spans:
        """The instants at which an entity came into use, or went out of it."""
        return self._entities.changes

    def day_angle(self, t: np.ndarray) -> np.ndarray:
        """The time of day on the home's clock, in radians from midnight."""
        return day_angle(t, self.layout.time_zone)

    def silence(self, ticks: np.ndarray) -> np.ndarray:
        """Seconds for which none of the sensors that could show someone here has been in touch."""
        lost = self._entities.watching.since(ticks)
        ages = (latest_rows(signals, ticks)[1] for _, signals in self._own_signals())
        return reduce(np.minimum, ages, np.where(lost > 0, lost + GRACE, 0))

    def features(self, ticks: np.ndarray) -> Blocks:
        blocks = {id: self._signal_features(id, ticks) for id in self.layout.signals}
        if self.layout.entities:
            blocks[ENTITIES] = self._entity_features(ticks)
        if not self.layout.is_fast:
            blocks[CONTEXT] = self._context(ticks)
        if self.layout.elsewhere:
            blocks[ELSEWHERE] = self._other_rooms(ticks)
        return blocks

    @property
    def _entities(self) -> Entities:
        self._own = self._own.current()
        return self._own

    def _entities_in(self, room: str) -> Entities:
        self._others[room] = self._others[room].current()
        return self._others[room]

    def _own_signals(self) -> _Sensors:
        modalities = self.layout.modalities
        return tuple((modalities[id], signals) for id in modalities if (signals := self.history.signals.get(id)))

    def _signal_features(self, id: str, ticks: np.ndarray) -> np.ndarray:
        names = self.layout.signals[id]
        if signals := self.history.signals.get(id):
            return window_features(signals, names, ticks)
        return np.full((len(ticks), window_width(names)), np.nan, np.float32)

    def _entity_features(self, ticks: np.ndarray) -> np.ndarray:
        entities, windows = self._entities, _FAST_WINDOWS if self.layout.is_fast else _SLOW_WINDOWS
        columns = [log_age(entities.signs(0.0).since(ticks)), log_age(entities.signs(VISIT_GAP).age(ticks))]
        features = np.concatenate([columns, entities.features(ticks, windows)], dtype=np.float32).T
        features[entities.online.since(ticks) > 0] = np.nan
        return features

    def _context(self, ticks: np.ndarray) -> np.ndarray:
        """The time of day, and whether someone has turned up elsewhere since the last sign here."""
        day, elsewhere = self.day_angle(ticks), self.onsets_elsewhere
        quiet = self.signs().since(ticks).clip(max=MEMORY)
        delay = elsewhere.until(ticks - quiet)
        left = np.where(delay < quiet, np.exp(-delay / 60), 0)
        away = log_age(elsewhere.since(ticks))
        return np.array([np.sin(day), np.cos(day), left, away, away - log_age(quiet)], np.float32).T

    def _other_rooms(self, ticks: np.ndarray) -> np.ndarray:
        """The other rows of the spatial matrix, a room at a time."""
        quiet, age, share, begun = self._stack(*map(self._entities_in, self._others)).recent(ticks, _SLOW_WINDOWS[-1:])
        columns = [log_age(quiet), log_age(age) * (quiet == 0), share[:, 0], np.log1p(begun[:, 0])]
        return np.stack(columns, axis=1, dtype=np.float32).reshape(len(columns) * len(quiet), len(ticks)).T


def _signs(entities: Entities, sensors: _Sensors, gap: float) -> Spans:
    return Spans.union([entities.signs(0.0), *_sightings(sensors)], gap)


def _sightings(sensors: _Sensors) -> Iterator[Spans]:
    for modality, signals in sensors:
        t = signals.t
        rows = signals.present.nonzero()[0]
        # One tick on its own is more often noise than a person, unless it is all that the sensor sent.
        rows = rows[(steps(t[rows], -np.inf) <= WINDOW) | (steps(t, -np.inf)[rows] > WINDOW)]
        if modality is Modality.IMU:
            # A watch moves in other rooms too, so it is believed only when nothing here can see better.
            ages = [latest_rows(other, t[rows])[1] for kind, other in sensors if kind in _SEE_STILL_PEOPLE]
            rows = rows[reduce(np.minimum, ages, np.full(len(rows), np.inf)) > GRACE]
        # A sensor that saw someone is believed until it reports again, or goes missing.
        until = np.minimum(np.concatenate([t[1:] - TICK, [np.inf]]), t + WINDOW)
        yield Spans(t[rows], until[rows])
