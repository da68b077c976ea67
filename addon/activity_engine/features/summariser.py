"""Turns one sensor's frames into signals, with the same result however the frames are batched."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from sensor_bridge.frames import Frames, Modality

from .arrays import steps
from .readers import READERS
from .readers.base import Reader
from .rhythm import RHYTHM_NAMES, RHYTHM_SPAN, rhythms
from .signals import TICK, Signals, ticks_in

_LONGEST_STEP = 2.0  # Across a longer gap between frames, a difference is not a speed.
_SHORTEST_STEP = 0.02  # Frames that arrive in a clump would otherwise show huge speeds.
_LARGEST = float(np.finfo(np.float16).max)


class Summariser:
    def __init__(self, modality: Modality) -> None:
        self._reader = READERS[modality]()
        self.background = self._reader.background
        self._t, self._recent = np.empty(0), np.empty(0)
        self._columns: _Columns | None = None

    @np.errstate(all="ignore")  # Missing values are NaN throughout, and so is anything divided by "nobody there".
    def add(self, frames: Frames) -> Signals | None:
        """Signals for the ticks that these frames touch. The last tick is given again if more frames join it.

        A frame that comes again or out of order, or that has nothing but missing values, is no frame.
        """
        t, x = np.concatenate([self._t, frames.t]), frames.x.astype(np.float32)
        finite = np.isfinite(x)
        fresh = frames.t > np.maximum.accumulate(np.concatenate([[-np.inf], t]))[len(self._t) : -1]
        if frames.n is None:
            fresh &= finite.any(axis=tuple(range(1, x.ndim)))
        if not (count := np.count_nonzero(fresh)):
            return None
        if count < len(frames):
            return self.add(frames[fresh])
        values = self._reader.read(frames, np.where(finite, x, np.nan))
        self._columns = self._columns or _Columns(self._reader, list(values))
        table = np.concatenate([self._recent.reshape(-1, len(values)), np.array(list(values.values()), float).T])
        signals = self._columns.summarise(t, table, np.array(list(ticks_in(frames.t))))
        keep = max(int(t.searchsorted(t[-1] - RHYTHM_SPAN - TICK)) - 1, 0)
        self._t, self._recent = t[keep:], table[keep:]
        return signals


class _Paths(NamedTuple):
    """The axes of some motions side by side, and the first of each: live, it is each call that costs."""

    axes: np.ndarray
    firsts: np.ndarray

    @classmethod
    def of(cls, motions: Iterable[tuple[str, ...]], names: list[str]) -> Self:
        axes = [[names.index(axis) for axis in motion] for motion in motions]
        return cls(np.array([*chain(*axes)], int), np.cumsum([0, *map(len, axes[:-1])]))


class _Columns:
    """Which of a reader's values go into which signals."""

    def __init__(self, reader: Reader, values: list[str]) -> None:
        self._motions = _Paths.of(reader.motions.values(), values)
        self._rhythms = _Paths.of((reader.motions[motion] for motion in reader.rhythms), values)
        means = [*values, *(f"{motion}_pace" for motion in reader.motions)]
        sways = {motion: f"{motion}_sway" for motion in reader.motions}
        spectra = {motion: [f"{motion}_{name}" for name in RHYTHM_NAMES] for motion in reader.rhythms}
        self._names = [*means, *chain(*([sway, *spectra.get(motion, [])] for motion, sway in sways.items()))]
        as_made = [*means, *sways.values(), *chain(*spectra.values())]
        self._order = np.array([as_made.index(name) for name in self._names])

    def summarise(self, t: np.ndarray, table: np.ndarray, ticks: np.ndarray) -> Signals:
        starts = t.searchsorted(ticks - TICK, "right")
        first = max(starts.item(0) - 1, 0)  # Only rhythms look further back than the frame before.
        parts = self._averages(t[first:], table[first:], starts - first)
        if len(self._rhythms.axes):
            parts.extend(rhythms(t, table.take(self._rhythms.axes, axis=1), self._rhythms.firsts, ticks))
        values = np.concatenate(parts, axis=1).take(self._order, axis=1)
        return Signals(ticks, self._names, values.clip(-_LARGEST, _LARGEST).astype(np.float16))

    def _averages(self, t: np.ndarray, table: np.ndarray, starts: np.ndarray) -> list[np.ndarray]:
        """For each tick, the means of values and paces, and the sways."""
        axes, firsts = self._motions
        step, paths = steps(t, -np.inf)[:, None], table.take(axes, axis=1)
        step = np.where(step < _LONGEST_STEP, np.maximum(step, _SHORTEST_STEP), np.nan)
        paces = np.log1p(np.sqrt(np.add.reduceat(steps(paths, np.nan) ** 2, firsts, axis=1)) / step)
        table = np.concatenate([table, paces, paths**2], axis=1)
        known = np.isfinite(table)
        means = np.add.reduceat(np.where(known, table, 0), starts) / np.add.reduceat(known.astype(float), starts)
        variances = np.add.reduceat(means[:, -len(axes) :] - means.take(axes, axis=1) ** 2, firsts, axis=1)
        return [means[:, : -len(axes)], np.log(np.sqrt(np.maximum(variances, 0)) + 0.01)]
