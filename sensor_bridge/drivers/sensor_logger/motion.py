"""Sensor Logger's separate sensors as one IMU, in SI units and with Android's signs: face up, z is +9.8."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from sensor_bridge.frames import LATEST_TIME, Frames, Modality

STANDARD_GRAVITY = 9.80665
SIGNS = ["auto", "ios", "android"]
STANDARDISED = "standardised"
NEAR_SECONDS = 0.1
LARGEST_VALUE = 10_000

WRIST, TOTAL, RAW = "wristmotion", "totalacceleration", "accelerometeruncalibrated"
LINEAR, GRAVITY, ROTATION = "accelerometer", "gravity", "gyroscope"
COLUMNS = {
    WRIST: [f"{quantity}{axis}" for quantity in ("gravity", "acceleration", "rotationRate") for axis in "XYZ"],
    **{name: ["x", "y", "z"] for name in (TOTAL, RAW, LINEAR, GRAVITY, ROTATION)},
}


class Series(NamedTuple):
    t: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[Sequence[float]] | np.ndarray) -> Self:
        """From rows of nanoseconds and values, in any order. Repeated and impossible rows are left out."""
        table = np.asarray(rows, float)
        t, values = table[:, 0] / 1e9, table[:, 1:]
        possible = (t > 0) & (t < LATEST_TIME) & (abs(values) < LARGEST_VALUE).all(axis=1)
        t, first = np.unique(t[possible], return_index=True)
        return cls(t, values[possible][first])

    def at(self, t: np.ndarray) -> np.ndarray:
        values = np.column_stack([np.interp(t, self.t, column) for column in self.values.T])
        values[(t < self.t[0] - NEAR_SECONDS) | (t > self.t[-1] + NEAR_SECONDS)] = np.nan
        return values


class MotionParser:
    """Uses the best source that a recording has shown so far, so that a watch and its phone never mix."""

    def __init__(self, signs: str) -> None:
        self._signs = signs
        self._in_g: dict[str, bool] = {}

    def feed(self, series: Mapping[str, Series]) -> Frames | None:
        series = {name: each for name, each in series.items() if len(each.t)}
        for name in series.keys() - self._in_g.keys():
            self._in_g[name] = bool(np.median(np.linalg.norm(series[name].values[:, :3], axis=1)) < 4)
        source = self._source()
        if source not in series or (source == GRAVITY and LINEAR not in series):
            return None
        t, values = series[source]
        if source == WRIST:
            acceleration, rotation = values[:, :3] + values[:, 3:6], values[:, 6:]
        else:
            acceleration = values
            if source == GRAVITY:
                t, linear = series[LINEAR]
                acceleration = linear + series[GRAVITY].at(t)
            rotation = series[ROTATION].at(t) if ROTATION in series else np.full((len(t), 3), np.nan)
        scale = (STANDARD_GRAVITY if self._in_g[source] else 1) * (-1 if self._has_ios_signs(source) else 1)
        return Frames(Modality.IMU, t, np.hstack([scale * acceleration, rotation]).astype(np.float32))

    def _source(self) -> str:
        seen = self._in_g.keys() - (set() if LINEAR in self._in_g else {GRAVITY})
        return next((name for name in (WRIST, TOTAL, GRAVITY) if name in seen), RAW)

    def _has_ios_signs(self, source: str) -> bool:
        """Only iOS reports in g, and only Android has a total. With no such clue, a phone is an iPhone."""
        if self._signs in ("ios", "android"):
            return self._signs == "ios"
        if source == GRAVITY and self._signs != STANDARDISED:
            return self._in_g.get(RAW, True)
        return self._in_g[source]
