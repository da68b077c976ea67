"""Bounded samples of a room's ticks, so that learning costs the same however long the history."""

import numpy as np

from ..features import MEMORY, VISIT_GAP, WINDOW, Observer, Spans
from ..moments import PAUSE, Candidates

_ANSWERED_TICKS = 4000
_MOST_PER_ANSWER = 24
_INFERRED_TICKS = 4000
_EMPTY_TICKS = 1500
_FAST_PAUSE = 30.0
_LOOSE_END = 1.0  # By the last second of a clip, the next thing has often begun.


class Sampler:
    def __init__(self, observer: Observer) -> None:
        self._observer, self._step = observer, observer.layout.step
        self._pause, self._longest = (_FAST_PAUSE, VISIT_GAP) if observer.layout.is_fast else (PAUSE, MEMORY)
        self._random = np.random.default_rng(0)

    def answered(self, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Ticks within answers, and the answer of each. An answer that begins early counts from the arrival."""
        signs = self._observer.signs()
        arrival = start + signs.until(start)
        start = np.where((signs.since(start) > self._pause) & (arrival < end), arrival, start)
        if self._observer.layout.is_fast:
            end = np.maximum(end - _LOOSE_END, (start + end) / 2)
        return self._within(start, end, np.clip(_ANSWERED_TICKS // max(len(start), 1), 1, _MOST_PER_ANSWER))

    def inferred(self, candidates: Candidates, answered: Spans) -> tuple[np.ndarray, np.ndarray]:
        """Ticks within candidates that nobody was asked about, and the candidate of each."""
        worth = np.sqrt(candidates.length * candidates.presence)
        wanted = np.floor(_INFERRED_TICKS * worth / max(worth.sum(), 1) + self._random.random(len(worth)))
        # Clips overlap. Each teaches its first half, so that what hindsight shows is recognised without delay.
        end = candidates.end - (WINDOW / 2 if self._observer.layout.is_fast else 0)
        ticks, owner = self._within(candidates.start, end, wanted)
        unanswered = answered.since(ticks) > 0
        return ticks[unanswered], owner[unanswered]

    def empty(self, candidates: Candidates, answered: Spans) -> np.ndarray:
        """Hindsight shows when people had left: the time after a sign that is in no answer and no candidate."""
        observer, step = self._observer, self._step
        busy = Spans.union([observer.signs(self._pause), answered, Spans.merged(candidates.start, candidates.end)])
        length = np.minimum(np.append(busy.start[1:], np.inf), observer.history.end) - busy.end
        if not len(gaps := np.flatnonzero(length > step)):
            return np.empty(0)
        gap = self._random.choice(gaps, _EMPTY_TICKS)
        delay = self._early(self._random.random(len(gap)), length[gap].clip(max=self._longest))
        return np.unique(np.floor((busy.end[gap] + delay) / step) * step)

    def _within(self, start: np.ndarray, end: np.ndarray, most: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Ticks spread over each span, and the span of each."""
        counts = np.minimum(np.ceil((end - start) / self._step), most).astype(int)
        owner = np.repeat(np.arange(len(start)), counts)
        place = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner] + self._random.random(len(owner))
        place, length = place / counts[owner], (end - start)[owner]
        lull = self._observer.quiet((start + end) / 2) > self._pause
        times = start[owner] + np.where(lull[owner], self._early(place, length), place * length)
        return np.ceil(times / self._step) * self._step, owner

    def _early(self, place: np.ndarray, length: np.ndarray) -> np.ndarray:
        """The first moments after a sign are the hardest to judge, so quiet time is sampled most densely there."""
        return np.asarray(self._step * (length / self._step) ** place)
