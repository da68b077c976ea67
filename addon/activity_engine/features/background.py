"""What a sensor sees when nobody is there."""

import numpy as np

from .signals import TICK, tick_of

_DRIFT_SECONDS = 60.0
_UNCOVERED_SECONDS = 30.0
_NOISE_WIDTHS = 4.5  # Median absolute deviations: three standard deviations.


class Background:
    """A level per cell, above which people stand out.

    It follows slow drift, and takes in what has gone away, but never creeps towards something that stands
    out. That is taken for furniture only when the whole scene has been still for longer than a person can be.
    """

    def __init__(self, faintest: float, stillness: float) -> None:
        self._faintest = faintest
        self._stillness = stillness
        self._tick = -np.inf
        self._begin(np.empty(0, np.float32))

    def subtract(
        self, t: np.ndarray, x: np.ndarray, protected: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each frame's excess over the background, and the least that counts. Protected cells are not learned."""
        if x.shape[1:] != self._level.shape:
            self._begin(x[0])
            self._tick = -np.inf
        excess, threshold = np.empty_like(x), np.empty(len(x), np.float32)
        ticks, starts = np.unique(tick_of(t), return_index=True)
        for tick, start, stop in zip(ticks, starts, [*starts[1:], len(t)], strict=True):
            if tick > self._tick:
                self._tick = tick
                self._learn(x[start] if protected is None else np.where(protected[start], np.nan, x[start]))
            excess[start:stop], threshold[start:stop] = x[start:stop] - self._level, self._threshold
        return excess, threshold.reshape(-1, *[1] * (x.ndim - 1))

    def _begin(self, frame: np.ndarray) -> None:
        self._level = np.full_like(frame, np.nan)
        self._quick, self._slow = np.zeros_like(frame), np.zeros_like(frame)
        self._uncovered_for = np.zeros_like(frame)
        self._ticks_seen, self._still_for, self._noise = 0, 0.0, 0.0

    @property
    def _threshold(self) -> float:
        return max(self._faintest, _NOISE_WIDTHS * self._noise)

    def _learn(self, frame: np.ndarray) -> None:
        known = ~np.isnan(frame)
        if not known.any():
            return
        np.copyto(self._level, frame, where=np.isnan(self._level))
        excess = np.where(known, frame - self._level, 0)
        self._ticks_seen += 1
        rate = max(1 / self._ticks_seen, TICK / _DRIFT_SECONDS)
        if self._ticks_seen > 1:
            noise = np.sort(np.abs(excess[known]))[known.sum() // 2]
            self._noise += max(1 / (self._ticks_seen - 1), rate) * (float(noise) - self._noise)
        self._level += rate * excess * (np.abs(excess) < self._threshold)
        self._uncovered_for = (self._uncovered_for + TICK * known) * ((excess < -self._threshold) | ~known)
        settled = self._has_settled(excess, known)
        np.copyto(self._level, frame, where=known & (settled | (self._uncovered_for > _UNCOVERED_SECONDS)))

    def _has_settled(self, excess: np.ndarray, known: np.ndarray) -> bool:
        # Movement parts a quick average from a slow one. A flickering cell does not.
        self._quick += 0.1 * (excess - self._quick) * known
        self._slow += 0.02 * (self._quick - self._slow)
        moved = np.count_nonzero(np.abs(self._quick - self._slow) > self._threshold) > 1
        settled = not moved and self._still_for > self._stillness
        self._still_for = 0.0 if moved or settled else self._still_for + TICK
        return settled
