"""Turns one sensor's frames into signals, with the same result however the frames are batched."""

from collections.abc import Iterable

import numpy as np

from sensor_bridge.frames import Frames, Modality

from .readers import READERS
from .rhythm import RHYTHM_NAMES, RHYTHM_SPAN, rhythms
from .signals import TICK, Signals, tick_of

_LONGEST_STEP = 2.0  # Across a longer gap between frames, a difference is not a speed.
_SHORTEST_STEP = 0.02  # Frames that arrive in a clump would otherwise show huge speeds.
_LARGEST = float(np.finfo(np.float16).max)


class Summariser:
    def __init__(self, modality: Modality) -> None:
        self._reader = READERS[modality]()
        self.background = self._reader.background
        self._t, self._recent = np.empty(0), np.empty(0)

    def add(self, frames: Frames) -> Signals | None:
        """Signals for the ticks that these frames touch. The last tick is given again if more frames join it.

        A frame that comes again or out of order, or that has nothing but missing values, is no frame.
        """
        fresh = frames.t > np.maximum.accumulate(np.append(self._t.max(initial=-np.inf), frames.t))[:-1]
        if frames.n is None:
            fresh &= np.isfinite(frames.x).any(axis=tuple(range(1, frames.x.ndim)))
        if not fresh.any():
            return None
        frames = frames if fresh.all() else frames[fresh]
        # Missing values are NaN throughout, and so is anything divided by "nobody there".
        with np.errstate(all="ignore"):
            x = frames.x.astype(np.float32)
            x[np.isinf(x)] = np.nan
            values = self._reader.read(frames, x)
            t = np.append(self._t, frames.t)
            table = np.vstack([self._recent.reshape(-1, len(values)), np.array(list(values.values()), float).T])
            signals = self._summarise(t, table, list(values), np.unique(tick_of(frames.t)))
        keep = max(int(np.searchsorted(t, t[-1] - RHYTHM_SPAN - TICK)) - 1, 0)
        self._t, self._recent = t[keep:], table[keep:]
        return signals

    def _summarise(self, t: np.ndarray, table: np.ndarray, names: list[str], ticks: np.ndarray) -> Signals:
        motions, rhythmic = self._reader.motions, self._reader.rhythms
        starts = np.searchsorted(t, ticks - TICK, "right")
        step = np.diff(t, prepend=-np.inf)[:, None]
        step = np.where(step < _LONGEST_STEP, np.maximum(step, _SHORTEST_STEP), np.nan)
        paths, firsts = _side_by_side(table, names, motions.values())
        paces = np.log1p(np.sqrt(np.add.reduceat(np.diff(paths, axis=0, prepend=np.nan) ** 2, firsts, axis=1)) / step)
        variances = np.add.reduceat(_means(paths**2, starts) - _means(paths, starts) ** 2, firsts, axis=1)
        sways = np.log(np.sqrt(variances.clip(0)) + 0.01)
        spectra = (
            rhythms(t, *_side_by_side(table, names, map(motions.__getitem__, rhythmic)), ticks) if rhythmic else []
        )
        columns = [_means(np.hstack([table, paces]), starts)]
        names = [*names, *(f"{motion}_pace" for motion in motions)]
        for motion, sway in zip(motions, sways.T, strict=True):
            columns.append(sway)
            names.append(f"{motion}_sway")
            if motion in rhythmic:
                columns.append(spectra[rhythmic.index(motion)])
                names += [f"{motion}_{name}" for name in RHYTHM_NAMES]
        return Signals(ticks, names, np.column_stack(columns).clip(-_LARGEST, _LARGEST).astype(np.float16))


def _side_by_side(
    table: np.ndarray, names: list[str], motions: Iterable[tuple[str, ...]]
) -> tuple[np.ndarray, np.ndarray]:
    """The axes of all motions in one table, and the first column of each: live, it is each call that costs."""
    columns = [[names.index(axis) for axis in axes] for axes in motions]
    return table[:, np.concatenate(columns)], np.cumsum([0, *map(len, columns[:-1])])


def _means(table: np.ndarray, starts: np.ndarray) -> np.ndarray:
    known = np.isfinite(table)
    totals = np.add.reduceat(np.where(known, table, 0), starts)
    return np.asarray(totals / np.add.reduceat(known, starts, dtype=int))
