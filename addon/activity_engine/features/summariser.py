"""Turns one sensor's frames into signals, with the same result however the frames are batched."""

import numpy as np

from sensor_bridge.frames import Frames, Modality

from .readers import READERS, Values
from .rhythm import RHYTHM_SPAN, rhythm
from .signals import TICK, Signals, tick_of

_LONGEST_STEP = 2.0  # Across a longer gap between frames, a difference is not a speed.
_LARGEST = float(np.finfo(np.float16).max)


class Summariser:
    def __init__(self, modality: Modality) -> None:
        self._reader = READERS[modality]()
        self.background = self._reader.background
        self._t = np.empty(0)
        self._recent: Values = {}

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
            t = np.concatenate([self._t, frames.t])
            values = {name: np.concatenate([self._recent.get(name, ()), new]) for name, new in values.items()}
            signals = self._summarise(t, values, np.unique(tick_of(frames.t)))
        keep = max(int(np.searchsorted(t, t[-1] - RHYTHM_SPAN - TICK)) - 1, 0)
        self._t, self._recent = t[keep:], {name: column[keep:] for name, column in values.items()}
        return signals

    def _summarise(self, t: np.ndarray, values: Values, ticks: np.ndarray) -> Signals:
        starts = np.searchsorted(t, ticks - TICK, "right")
        step = np.diff(t, prepend=-np.inf)
        # Frames that arrive in a clump would otherwise show huge speeds.
        step = np.where(step < _LONGEST_STEP, np.maximum(step, 0.02), np.nan)
        per_frame = dict(values)
        signals: Values = {}
        for name, axes in self._reader.motions.items():
            path = np.column_stack([values[axis] for axis in axes])
            per_frame[f"{name}_pace"] = np.log1p(np.linalg.norm(np.diff(path, axis=0, prepend=np.nan), axis=1) / step)
            variance = _means(path**2, starts) - _means(path, starts) ** 2
            signals[f"{name}_sway"] = np.log(np.sqrt(variance.sum(axis=1).clip(0)) + 0.01)
            if name in self._reader.rhythms:
                signals |= {f"{name}_{key}": value for key, value in rhythm(t, path, ticks).items()}
        table = np.column_stack([_means(np.column_stack(list(per_frame.values())), starts), *signals.values()])
        return Signals(ticks, [*per_frame, *signals], table.clip(-_LARGEST, _LARGEST).astype(np.float16))


def _means(table: np.ndarray, starts: np.ndarray) -> np.ndarray:
    known = np.isfinite(table)
    totals = np.add.reduceat(np.where(known, table, 0), starts)
    return np.asarray(totals / np.add.reduceat(known, starts, dtype=int))
