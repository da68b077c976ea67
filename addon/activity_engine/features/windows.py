"""A fast sensor's features: statistics of its signals over windows that end at each tick."""

import numpy as np

from .signals import TICK, Signals

WINDOW = 5.0
_BRIEF, _LONG = 1.5, 15.0
_BATCH = 1024


def latest_rows(signals: Signals, ticks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The last row at or before each tick, and its age."""
    rows = signals.t.searchsorted(ticks, "right") - 1
    return rows, np.where(rows >= 0, ticks - signals.t[rows], np.inf)


def window_features(signals: Signals, names: list[str], ticks: np.ndarray) -> np.ndarray:
    """A sensor that lags is read as far as it has got; one silent for a whole window is missing."""
    values = signals.columns(names)
    rows, age = latest_rows(signals, ticks)
    features = np.full((len(ticks), window_width(names)), np.nan, np.float32)
    heard = (age <= WINDOW).nonzero()[0]
    for first in range(0, len(heard), _BATCH):
        batch = heard[first : first + _BATCH]
        features[batch, 0] = age[batch]
        features[batch, 1:] = _statistics(signals.t, values, rows[batch])
    return features


def window_width(names: list[str]) -> int:
    return 1 + 7 * len(names)


@np.errstate(invalid="ignore")
def _statistics(t: np.ndarray, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    earlier = rows - np.arange(round(_LONG / TICK))[:, None]
    age = np.where(earlier >= 0, t[rows] - t.take(earlier, mode="clip"), np.inf)[..., None]
    past = values.take(earlier, axis=0, mode="clip").astype(np.float32)
    known = ~np.isnan(past)

    def last(seconds: float) -> tuple[np.ndarray, np.ndarray]:
        count = round(seconds / TICK)
        return past[:count], known[:count] & (age[:count] < seconds)

    window, counted = last(WINDOW)
    mean = _mean(window, counted)
    spread = np.sqrt(_mean((window - mean) ** 2, counted))
    window = np.where(counted, window, np.nan)
    extremes = np.fmin.reduce(window), np.fmax.reduce(window)
    return np.concatenate([mean, spread, *extremes, _mean(*last(_BRIEF)), _mean(*last(_LONG)), past[0]], axis=1)


def _mean(past: np.ndarray, counted: np.ndarray) -> np.ndarray:
    return np.asarray(np.where(counted, past, 0).sum(axis=0) / counted.sum(axis=0, dtype=np.float32))
