"""A room's entities taken together, and their features."""

from functools import cache, cached_property
from itertools import repeat
from operator import is_
from weakref import WeakValueDictionary

import numpy as np

from ..recording import StateLog
from .arrays import filled
from .history import History
from .profiles import Profile
from .spans import Spans, Stack, window_edges
from .tracks import NO_STATES, Track, log_age


class Entities:
    """Each thing is worked out once, and stands until one of the entities' spans change."""

    def __init__(self, tracks: list[Track]) -> None:
        self.tracks = tracks
        self.signs = cache(lambda gap, *but: Spans.union((x.signs for x in tracks if x.profile.id not in but), gap))
        """When one of them showed someone, but for these ids, with pauses of up to `gap` bridged."""

    def features(self, ticks: np.ndarray, windows: np.ndarray) -> np.ndarray:
        """Features by ticks: for each entity, those of each of its uses and then those of its level."""
        idle, age, share, begun = self._uses.recent(ticks, windows)
        now = (one[:, None] for one in (idle == 0, log_age(idle), log_age(age)))
        uses = iter(np.concatenate([*now, np.sqrt(share), np.log1p(begun)], axis=1, dtype=np.float32))
        levels, rows = iter(self._levels(ticks, windows)), []
        for track in self.tracks:
            rows += [next(uses) for _ in track.uses]
            if track.profile.threshold is not None:
                rows.append(next(levels))
        return np.concatenate(rows)

    @cached_property
    def onsets(self) -> Spans:
        return Spans.union(Spans.at(track.signs.start) for track in self.tracks)

    @cached_property
    def changes(self) -> Spans:
        edges = (edge for track in self.tracks for use in track.uses for edge in (use.start, use.end))
        return Spans.union(Spans.at(edge[edge < np.inf]) for edge in edges)

    @cached_property
    def online(self) -> Spans:
        return Spans.union(track.online for track in self.tracks)

    @cached_property
    def watching(self) -> Spans:
        """When one that could show someone was online."""
        return Spans.union(track.online for track in self.tracks if track.profile.is_telling)

    @cached_property
    def _uses(self) -> Stack:
        return Stack([use for track in self.tracks for use in track.uses])

    def _levels(self, ticks: np.ndarray, windows: np.ndarray) -> np.ndarray:
        edges = window_edges(ticks, windows)
        levels = [track.levels(edges) for track in self.tracks if track.profile.threshold is not None]
        scaled = np.arcsinh(np.reshape(levels, (len(levels), *edges.shape)))  # This suits watts as well as degrees.
        now = scaled[:, :1]
        return np.concatenate([np.isnan(now), now, filled(now - scaled[:, 1:])], axis=1, dtype=np.float32)


class Following:
    """Keeps up with some entities in a history, where more comes as new logs."""

    def __init__(self, profiles: list[Profile], history: History) -> None:
        self._history, self._ids = history, [one.id for one in profiles]
        self._profiles, self._logs = profiles, list[StateLog]()
        self._entities = Entities([])

    def current(self) -> Entities:
        logs = list(map(self._history.states.get, self._ids, repeat(NO_STATES)))
        if len(logs) != len(self._logs):
            self._entities = Entities(list(map(Track, self._profiles, logs)))
        elif not all(map(is_, logs, self._logs)):
            before = self._entities.tracks
            tracks = [old if old.log is log else Track(old.profile, log) for old, log in zip(before, logs, strict=True)]
            if all(map(Track.same_spans, tracks, before)):
                before[:] = tracks
            else:
                self._entities = Entities(tracks)
        self._logs = logs
        return self._entities


_followings = WeakValueDictionary[tuple[History, tuple[Profile, ...]], Following]()


def follow(profiles: list[Profile], history: History) -> Following:
    """Every room looks at every other, so they share the work, or it would grow with the square of their number."""
    return _followings.setdefault((history, tuple(profiles)), Following(profiles, history))
