"""A room as its sensors show it. Live or in replay, what is said of a tick rests only on what came before."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import reduce
from itertools import chain
from operator import is_

import numpy as np

from sensor_bridge.frames import Modality

from .arrays import steps
from .history import History
from .layout import Layout
from .profiles import Profile
from .signals import TICK, Signals
from .spans import Spans
from .tracks import GRACE, NO_STATES, Track, log_age
from .windows import WINDOW, latest_rows, window_features, window_width

VISIT_GAP = 300.0
MEMORY = 12 * 3600.0
"""How far back states matter."""

ENTITIES, CONTEXT, ELSEWHERE = "/entities", "/context", "/elsewhere"  # No sensor's id holds a slash.

Blocks = dict[str, np.ndarray]
"""Features by source, a row per tick. A row that starts with NaN is missing."""

_FAST_WINDOWS = np.array([WINDOW, 30.0])
_SLOW_WINDOWS = np.array([30.0, 120.0, 600.0])
_SEE_STILL_PEOPLE = {Modality.THERMAL, Modality.LIDAR, Modality.DEPTH, Modality.POSE}


class Observer:
    def __init__(self, layout: Layout, history: History) -> None:
        self.layout, self.history = layout, history
        self._tracks: dict[str, Track] = {}
        self._entities = [one.id for one in chain(layout.entities, *layout.elsewhere.values())]
        self._memory: dict[Hashable, tuple[list[object], Spans]] = {}

    @property
    def tracks(self) -> list[Track]:
        return [self._track(profile) for profile in self.layout.entities]

    @property
    def onsets_elsewhere(self) -> Spans:
        """The instants at which a sensor in another room began to show someone."""
        signs = (self._track(profile).signs for profile in chain(*self.layout.elsewhere.values()))
        return self._remembered("onsets", lambda: Spans.union(Spans.at(one.start) for one in signs))

    def signs_in(self, room: str, gap: float = 0.0) -> Spans:
        """When a sensor showed someone in another room."""
        signs = (self._track(profile).signs for profile in self.layout.elsewhere[room])
        return self._remembered((room, gap), lambda: Spans.union(signs, gap))

    def signs(self, gap: float = 0.0) -> Spans:
        """When a sensor showed someone in the room. Bridging pauses of up to `gap` looks ahead."""
        signs = (track.signs for track in self.tracks)
        return self._remembered(
            ("signs", gap), lambda: Spans.union([*signs, *self._sightings()], gap), self.layout.modalities
        )

    def changes(self) -> Spans:
        """The instants at which an entity came into use, or went out of it."""
        edges = (edge for track in self.tracks for use in track.uses for edge in (use.start, use.end))
        return self._remembered("changes", lambda: Spans.union(Spans.at(edge[edge < np.inf]) for edge in edges))

    def silence(self, ticks: np.ndarray) -> np.ndarray:
        """Seconds for which none of the sensors that could show someone here has been in touch."""
        online = (track.online for track in self.tracks if track.profile.is_telling)
        lost = self._remembered("watching", lambda: Spans.union(online)).since(ticks)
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

    def _own_signals(self) -> list[tuple[Modality, Signals]]:
        modalities = self.layout.modalities
        return [(modalities[id], signals) for id in modalities if (signals := self.history.signals.get(id))]

    def _sightings(self) -> Iterator[Spans]:
        own = self._own_signals()
        for modality, signals in own:
            t = signals.t
            rows = signals.present.nonzero()[0]
            # One tick on its own is more often noise than a person, unless it is all that the sensor sent.
            rows = rows[(steps(t[rows], -np.inf) <= WINDOW) | (steps(t, -np.inf)[rows] > WINDOW)]
            if modality is Modality.IMU:
                # A watch moves in other rooms too, so it is believed only when nothing here can see better.
                ages = [latest_rows(other, t[rows])[1] for kind, other in own if kind in _SEE_STILL_PEOPLE]
                rows = rows[reduce(np.minimum, ages, np.full(len(rows), np.inf)) > GRACE]
            # A sensor that saw someone is believed until it reports again, or goes missing.
            until = np.minimum(np.concatenate([t[1:] - TICK, [np.inf]]), t + WINDOW)
            yield Spans(t[rows], until[rows])

    def _signal_features(self, id: str, ticks: np.ndarray) -> np.ndarray:
        names = self.layout.signals[id]
        if signals := self.history.signals.get(id):
            return window_features(signals, names, ticks)
        return np.full((len(ticks), window_width(names)), np.nan, np.float32)

    def _entity_features(self, ticks: np.ndarray) -> np.ndarray:
        tracks = self.tracks
        windows = _FAST_WINDOWS if self.layout.is_fast else _SLOW_WINDOWS
        signs = self._remembered("entities", lambda: Spans.union(track.signs for track in tracks))
        visits = self._remembered("visits", lambda: Spans.union([signs], VISIT_GAP))
        columns = [log_age(signs.since(ticks)), log_age(visits.age(ticks))]
        columns += [column for track in tracks for column in track.features(ticks, windows)]
        features = np.array(columns, np.float32).T
        online = self._remembered("online", lambda: Spans.union(track.online for track in tracks))
        features[online.since(ticks) > 0] = np.nan
        return features

    def _context(self, ticks: np.ndarray) -> np.ndarray:
        """The time of day, and whether someone has turned up elsewhere since the last sign here."""
        day, elsewhere = ticks * (2 * np.pi / 86_400), self.onsets_elsewhere
        quiet = self.signs().since(ticks).clip(max=MEMORY)
        delay = elsewhere.until(ticks - quiet)
        left = np.where(delay < quiet, np.exp(-delay / 60), 0)
        away = log_age(elsewhere.since(ticks))
        return np.array([np.sin(day), np.cos(day), left, away, away - log_age(quiet)], np.float32).T

    def _other_rooms(self, ticks: np.ndarray) -> np.ndarray:
        """The other rows of the spatial matrix, a room at a time."""
        columns, before = [], ticks - _SLOW_WINDOWS[-1]
        for room in self.layout.elsewhere:
            signs = self.signs_in(room)
            quiet = signs.since(ticks)
            columns += [log_age(quiet), log_age(signs.age(ticks)) * (quiet == 0), signs.share(before, ticks)]
            columns += [np.log1p(signs.count(ticks) - signs.count(before))]
        return np.array(columns, np.float32).T

    def _remembered(self, key: Hashable, work_out: Callable[[], Spans], fast: Iterable[str] = ()) -> Spans:
        """Worked out again only once entities or these `fast` sensors have more history, which comes as new objects."""
        sources: list[object] = [*map(self.history.states.get, self._entities), *map(self.history.signals.get, fast)]
        if key not in self._memory or not all(map(is_, sources, self._memory[key][0])):
            self._memory[key] = sources, work_out()
        return self._memory[key][1]

    def _track(self, profile: Profile) -> Track:
        log = self.history.states.get(profile.id, NO_STATES)
        track = self._tracks.get(profile.id)
        if track is None or track.log is not log:
            track = self._tracks[profile.id] = Track(profile, log)
        return track
