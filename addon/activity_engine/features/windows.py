"""A fast sensor's features: statistics of its signals over windows that end at each tick."""

import numpy as np

from .signals import TICK, Signals

WINDOW = 5.0
_LENGTHS = np.array([[WINDOW], [1.5], [15.0]])
_BACK, _ROWS = np.arange(round(_LENGTHS.max() / TICK)), round(WINDOW / TICK)
_BATCH = 256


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
    earlier = rows[:, None] - _BACK
    age = np.where(earlier >= 0, t[rows, None] - t.take(earlier, mode="clip"), np.inf)
    past = values.take(earlier, axis=0, mode="clip").astype(np.float32)
    missing, within = np.isnan(past), (age[:, None] < _LENGTHS).astype(np.float32)
    counts = within @ ~missing
    mean, brief, long = (within @ np.where(missing, 0, past) / counts).swapaxes(0, 1)
    window = np.where(age[:, :_ROWS, None] < WINDOW, past[:, :_ROWS], np.nan)
    spread = np.sqrt(np.fmax((window - mean[:, None]) ** 2, 0).sum(axis=1) / counts[:, 0])
    extremes = np.fmin.reduce(window, axis=1), np.fmax.reduce(window, axis=1)
    return np.concatenate([mean, spread, *extremes, brief, long, past[:, 0]], axis=1)
