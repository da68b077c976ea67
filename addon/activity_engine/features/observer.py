"""A room as its sensors show it. Live or in replay, what is said of a tick rests only on what came before."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np

from sensor_bridge.frames import Modality

from .daytime import day_angle
from .entities import Entities, follow
from .history import History
from .layout import Layout
from .sightings import Sightings
from .signals import Signals
from .spans import Spans, Stack
from .tracks import GRACE, Track, log_age
from .windows import WINDOW, latest_rows, window_features, window_width

VISIT_GAP = 300.0
MEMORY = 12 * 3600.0
"""How far back states matter."""

ENTITIES, CONTEXT, ELSEWHERE = "/entities", "/context", "/elsewhere"  # No sensor's id holds a slash.

Blocks = dict[str, np.ndarray]
"""Features by source, a row per tick. A row that starts with NaN is missing."""

_FAST_WINDOWS = np.array([WINDOW, 30.0])
_SLOW_WINDOWS = np.array([30.0, 120.0, 600.0])


class Observer:
    def __init__(self, layout: Layout, history: History) -> None:
        self.layout, self.history = layout, history
        self._own = follow(layout.entities, history)
        self._others = {room: follow(profiles, history) for room, profiles in layout.elsewhere.items()}
        self._onsets = lru_cache(1)(lambda *rooms: Spans.union(room.onsets for room in rooms))
        self._stack = lru_cache(1)(lambda *rooms: Stack([room.signs(0.0) for room in rooms]))
        self._sightings = lru_cache(1)(Sightings)
        self._signs = lru_cache(2)(lambda entities, seen, gap: Spans.union([entities.signs(0.0), *seen], gap))

    @property
    def tracks(self) -> list[Track]:
        return self._own.current().tracks

    @property
    def onsets_elsewhere(self) -> Spans:
        """The instants at which a sensor in another room began to show someone."""
        return self._onsets(*self._other_entities())

    def signs_in(self, room: str, gap: float = 0.0) -> Spans:
        """When a sensor showed someone in another room."""
        return self._others[room].current().signs(gap)

    def signs(self, gap: float = 0.0) -> Spans:
        """When a sensor showed someone in the room. Bridging pauses of up to `gap` looks ahead."""
        own = self._own_signals()
        return self._signs(self._own.current(), self._sightings(own), gap) if own else self._own.current().signs(gap)

    def quiet(self, ticks: np.ndarray) -> np.ndarray:
        """Seconds since the last of the `signs`."""
        signs = chain(self._sightings(self._own_signals()), [self._own.current().signs(0.0)])
        return _least(one.since(ticks) for one in signs)

    def entity_signs(self, but: Iterable[str]) -> Spans:
        """When an entity other than these showed someone in the room."""
        return self._own.current().signs(0.0, *but)

    def changes(self) -> Spans:
        """The instants at which an entity came into use, or went out of it."""
        return self._own.current().changes

    def day_angle(self, t: np.ndarray) -> np.ndarray:
        """The time of day on the home's clock, in radians from midnight."""
        return day_angle(t, self.layout.time_zone)

    def silence(self, ticks: np.ndarray) -> np.ndarray:
        """Seconds for which none of the sensors that could show someone here has been in touch."""
        lost = self._own.current().watching.since(ticks)
        ages = (latest_rows(signals, ticks)[1] for _, signals in self._own_signals())
        return _least(chain(ages, [np.where(lost > 0, lost + GRACE, 0)]))

    def features(self, ticks: np.ndarray) -> Blocks:
        blocks = {id: self._signal_features(id, ticks) for id in self.layout.signals}
        if self.layout.entities:
            blocks[ENTITIES] = self._entity_features(ticks)
        if not self.layout.is_fast:
            blocks[CONTEXT] = self._context(ticks)
        if self.layout.elsewhere:
            blocks[ELSEWHERE] = self._other_rooms(ticks)
        return blocks

    def _other_entities(self) -> list[Entities]:
        return [room.current() for room in self._others.values()]

    def _own_signals(self) -> tuple[tuple[Modality, Signals], ...]:
        modalities = self.layout.modalities
        return tuple((modalities[id], signals) for id in modalities if (signals := self.history.signals.get(id)))

    def _signal_features(self, id: str, ticks: np.ndarray) -> np.ndarray:
        names = self.layout.signals[id]
        if signals := self.history.signals.get(id):
            return window_features(signals, names, ticks)
        return np.full((len(ticks), window_width(names)), np.nan, np.float32)

    def _entity_features(self, ticks: np.ndarray) -> np.ndarray:
        entities, windows = self._own.current(), _FAST_WINDOWS if self.layout.is_fast else _SLOW_WINDOWS
        columns = [log_age(entities.signs(0.0).since(ticks)), log_age(entities.signs(VISIT_GAP).age(ticks))]
        features = np.concatenate([columns, entities.features(ticks, windows)], dtype=np.float32).T
        features[entities.online.since(ticks) > 0] = np.nan
        return features

    def _context(self, ticks: np.ndarray) -> np.ndarray:
        """The time of day, and whether someone has turned up elsewhere since the last sign here."""
        day, elsewhere = self.day_angle(ticks), self.onsets_elsewhere
        quiet = self.quiet(ticks).clip(max=MEMORY)
        delay = elsewhere.until(ticks - quiet)
        left = np.where(delay < quiet, np.exp(-delay / 60), 0)
        away = log_age(elsewhere.since(ticks))
        return np.array([np.sin(day), np.cos(day), left, away, away - log_age(quiet)], np.float32).T

    def _other_rooms(self, ticks: np.ndarray) -> np.ndarray:
        """The other rows of the spatial matrix, a room at a time."""
        quiet, age, share, begun = self._stack(*self._other_entities()).recent(ticks, _SLOW_WINDOWS[-1:])
        columns = [log_age(quiet), log_age(age) * (quiet == 0), share[:, 0], np.log1p(begun[:, 0])]
        return np.stack(columns, axis=1, dtype=np.float32).reshape(len(columns) * len(quiet), len(ticks)).T


def _least(seconds: Iterable[np.ndarray]) -> np.ndarray:
    """Nothing is less than zero, so the first sensor often settles it, and the others are never read."""
    for least in accumulate(seconds, np.minimum):
        if not np.count_nonzero(least):
            break
    return np.asarray(least)
