"""When a room's fast sensors saw someone."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from sensor_bridge.frames import Modality

from .arrays import steps
from .signals import TICK, Signals
from .spans import Spans
from .tracks import GRACE
from .windows import WINDOW, latest_rows

_SEE_STILL_PEOPLE = {Modality.THERMAL, Modality.LIDAR, Modality.DEPTH, Modality.POSE}


class Sightings:
    """Spans for each sensor, worked out when they are first reached."""

    def __init__(self, sensors: tuple[tuple[Modality, Signals], ...]) -> None:
        self._sensors, self._spans = sensors, list[Spans]()

    def __iter__(self) -> Iterator[Spans]:
        for index, sensor in enumerate(self._sensors):
            if index == len(self._spans):
                self._spans.append(self._seen_by(*sensor))
            yield self._spans[index]

    def _seen_by(self, modality: Modality, signals: Signals) -> Spans:
        t = signals.t
        rows = signals.present.nonzero()[0]
        # One tick on its own is more often noise than a person, unless it is all that the sensor sent.
        rows = rows[(steps(t[rows], -np.inf) <= WINDOW) | (steps(t, -np.inf)[rows] > WINDOW)]
        if modality is Modality.IMU:
            # A watch moves in other rooms too, so it is believed only when nothing here can see better.
            ages = [latest_rows(other, t[rows])[1] for kind, other in self._sensors if kind in _SEE_STILL_PEOPLE]
            rows = rows[reduce(np.minimum, ages, np.full(len(rows), np.inf)) > GRACE]
        # A sensor that saw someone is believed until it reports again, or goes missing.
        until = np.minimum(np.concatenate([t[1:] - TICK, [np.inf]]), t + WINDOW)
        return Spans(t[rows], until[rows])
