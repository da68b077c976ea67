"""What a sensor sees when nobody is there."""

import numpy as np

from .signals import TICK, ticks_in

_DRIFT_SECONDS = 60.0
_UNCOVERED_SECONDS = 30.0
_FIRST_LOOK_TICKS = 8
_NOISE_WIDTHS = 4.5  # Median absolute deviations: three standard deviations.
_CREEP_SECONDS = 8.0
_SUDDEN = 0.8


class Background:
    """A level per cell, above which people stand out.

    It follows slow drift, takes in what has gone away, and catches up with what crept up on a calm scene, such as
    a radiator. What arrived suddenly is taken for furniture only after more stillness than a person can keep.
    """

    def __init__(self, faintest: float, stillness: float, void: float = np.nan) -> None:
        """`void` is the level of a cell that shows nothing at first, such as a beam through a window."""
        self._faintest, self._stillness, self._void = faintest, stillness, void
        self._tick = -np.inf
        self.resume(np.empty(0, np.float32))

    def resume(self, level: np.ndarray) -> None:
        """Go on from an earlier run's level, so that whoever is in the room now is not taken for part of it."""
        self.level = level.copy()
        self._quick, self._slow, self._uncovered_ticks = np.zeros((3, *level.shape), np.float32)
        self._ticks_seen = 0 if np.isnan(level).all() else round(_DRIFT_SECONDS / TICK)
        self._noise, self._still_for, self._arrived = 0.0, 0.0, False

    def subtract(
        self, t: np.ndarray, x: np.ndarray, protected: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each frame's excess over the background, and the least that counts. Protected cells are not learned."""
        if x.shape[1:] != self.level.shape:
            self.resume(np.full_like(x[0], np.nan))
        excess, threshold, start = np.empty_like(x), np.empty(len(x), np.float32), 0
        learned = x if protected is None else np.where(protected, np.nan, x)
        for tick, stop in ticks_in(t).items():
            if tick > self._tick:
                self._tick = tick
                self._learn(learned[start])
            excess[start:stop], threshold[start:stop], start = x[start:stop] - self.level, self._threshold, stop
        return excess, threshold.reshape(-1, *[1] * (x.ndim - 1))

    @property
    def _threshold(self) -> float:
        return max(self._faintest, _NOISE_WIDTHS * self._noise)

    def _learn(self, frame: np.ndarray) -> None:
        missing = np.isnan(frame)
        if not (count := frame.size - np.count_nonzero(missing)):
            return
        self._ticks_seen += 1
        np.putmask(self.level, np.isnan(self.level), frame)
        if self._ticks_seen == _FIRST_LOOK_TICKS:
            self.level[np.isnan(self.level)] = self._void
        excess, known = frame - self.level, ~missing
        distance = np.abs(excess)
        excess[missing] = 0
        rate = max(1 / self._ticks_seen, TICK / _DRIFT_SECONDS)
        self._noise += min(1, 2 * rate) * (np.sort(distance, None).item(count // 2) - self._noise)
        threshold = self._threshold
        self._watch(excess, known, threshold)
        self.level += rate * excess * (distance < threshold)
        if not self._arrived:
            self.level += TICK / _CREEP_SECONDS * excess * (self._quick > threshold / 3)
        self._uncovered_ticks += known
        self._uncovered_ticks *= (excess < -threshold) | missing
        if self._still_for > self._stillness:
            self._still_for = 0.0
        else:
            known &= self._uncovered_ticks > _UNCOVERED_SECONDS / TICK
        np.putmask(self.level, known, frame)

    def _watch(self, excess: np.ndarray, known: np.ndarray, threshold: float) -> None:
        """Notes arrivals and movement. Either takes two cells, as one may flicker."""
        rise = excess - self._quick
        jumped = np.count_nonzero(rise > _SUDDEN * threshold) > 1
        self._arrived = bool(jumped or (self._arrived and np.count_nonzero(excess > threshold)))
        self._quick += 0.1 * rise * known
        self._slow += 0.02 * (self._quick - self._slow)
        moved = np.count_nonzero(np.abs(self._quick - self._slow) > threshold) > 1
        self._still_for = 0.0 if moved else self._still_for + TICK
