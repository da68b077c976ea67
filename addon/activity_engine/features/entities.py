"""A room's entities taken together. Each thing is worked out once, for as long as none of them has more history."""

from functools import cache, cached_property
from operator import is_
from typing import Self

import numpy as np

from .history import History
from .profiles import Profile
from .spans import Spans


class Entities:
    def __init__(self, profiles: list[Profile], history: History) -> None:
        self._profiles, self._history, self._ids = profiles, history, [one.id for one in profiles]
        self._logs = list(map(history.states.get, self._ids))
        self.tracks = tracks = list(map(history.track, profiles))
        self.signs = cache(lambda gap: Spans.union((track.signs for track in tracks), gap))
        """When one of them showed someone, with pauses of up to `gap` bridged."""

    def current(self) -> Self:
        """More history comes as new logs."""
        same = all(map(is_, map(self._history.states.get, self._ids), self._logs))
        return self if same else type(self)(self._profiles, self._history)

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
