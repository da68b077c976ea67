"""The spans of a room's history that could be asked about, placed so that alike ones lie close."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..features import Observer, Spans
from .clips import find_clips, view_clips
from .embedding import squared_distances, squared_lengths
from .stretches import find_stretches, presence_in, variety_in, view_stretches

_MOST_CANDIDATES = 5000
_NEAR_ANSWER = 30.0


@dataclass(frozen=True)
class Candidates:
    start: np.ndarray
    end: np.ndarray
    presence: np.ndarray
    """How likely it is, before any answer, that someone was there: less than one where no sensor showed it."""
    variety: np.ndarray
    """How many things were used, and at least one."""
    views: dict[str, np.ndarray]
    """Each sensor's coordinates for every span, the most telling first; NaN where it was missing."""

    def __len__(self) -> int:
        return len(self.start)

    @property
    def length(self) -> np.ndarray:
        return np.asarray(self.end - self.start)

    @property
    def lull(self) -> np.ndarray:
        return np.asarray(self.presence < 1)

    @property
    def restlessness(self) -> float:
        """The usual squared distance from one to the next, where that follows at once."""
        following = self.start.searchsorted(self.end).clip(max=len(self) - 1)
        if not len(rows := np.flatnonzero(self.start[following] == self.end)):
            return 1.0
        return float(np.median(squared_lengths(self._places[rows] - self._places[following[rows]])))

    def distances(self, rows: np.ndarray) -> np.ndarray:
        """Squared distances from some candidates to all, in all views together. Their mean is one."""
        return squared_distances(self._places[rows], self._places)

    def share_within(self, spans: Spans) -> np.ndarray:
        return spans.share(self.start, self.end)

    @cached_property
    def _places(self) -> np.ndarray:
        places = np.nan_to_num(np.hstack(list(self.views.values())))
        return np.asarray(places / np.sqrt(2 * places.var(axis=0).sum() + 1e-9))


def find_candidates(observer: Observer, answered: Spans) -> Candidates:
    """The most recent spans, and those near answers however old."""
    fast = observer.layout.is_fast
    find, view = (find_clips, view_clips) if fast else (find_stretches, view_stretches)
    start, end = find(observer)
    recent = np.arange(len(start)) >= len(start) - _MOST_CANDIDATES
    near = answered.until(start - _NEAR_ANSWER) <= end - start + 2 * _NEAR_ANSWER
    keep = np.append(np.flatnonzero(near & ~recent)[-_MOST_CANDIDATES:], np.flatnonzero(recent))
    start, end = start[keep], end[keep]
    presence = variety = np.ones(len(start))
    if len(start) and not fast:
        presence, variety = presence_in(observer, start, end), variety_in(observer, start, end).clip(1)
    return Candidates(start, end, presence, variety, view(observer, start, end) if len(start) else {})
