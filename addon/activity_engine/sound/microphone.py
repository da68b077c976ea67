"""The activities that are on for one microphone, frame by frame."""

import math
from collections.abc import Iterator, Mapping
from itertools import compress

import numpy as np

from ..features import GRACE, TICK, WINDOW, Observer, Spans
from ..features.sounds import ACTIVITIES, KEYS, TELEVISION
from ..recording import Sensor
from .hearing import heard

_LONGEST_HOLD = max(sound.hold for sound in ACTIVITIES.values())
_BATCH = 8192


class Microphone:
    def __init__(self, id: str, observer: Observer, adaptations: Mapping[str, np.ndarray], start: float) -> None:
        self._id, self._observer, self._adaptations = id, observer, adaptations
        self._televisions = {sensor.id for sensor in observer.history.sensors if _is_television(sensor)}
        self._next, self._latest = math.ceil(start / TICK) * TICK, start - _LONGEST_HOLD
        self._held_until: dict[str, float] = {}

    def advance(self, until: float) -> dict[float, list[str]]:
        """What is on after each new frame, and once frames have stopped. A late frame counts from the next tick."""
        if until < self._next:
            return {}
        news: dict[float, list[str]] = {}
        for time, keys in self._verdicts(until):
            news |= self._lapse(time - TICK)
            self._latest = time
            self._held_until = {key: end for key, end in self._held_until.items() if end >= time}
            self._held_until |= {key: time + ACTIVITIES[key].hold for key in keys}
            news[max(time, self._next)] = list(self._held_until)
        news |= self._lapse(until)
        self._next = (until // TICK + 1) * TICK
        return news

    def _lapse(self, time: float) -> dict[float, list[str]]:
        if not self._held_until or time < self._latest + GRACE:
            return {}
        self._held_until = {}
        return {max(self._latest + GRACE, self._next): []}

    def _verdicts(self, until: float) -> Iterator[tuple[float, list[str]]]:
        if not (signals := self._observer.history.signals.get(self._id)):
            return
        first, stop = signals.t.searchsorted([self._latest, until], "right").tolist()
        for row in range(first, stop, _BATCH):
            lead_in = int(signals.t.searchsorted(signals.t[row] - WINDOW))
            batch = signals[lead_in : min(row + _BATCH, stop)]
            t, verdicts = batch.t[row - lead_in :], heard(batch, self._adaptations)[row - lead_in :]
            if self._televisions:  # While Home Assistant says that one is on, whatever is heard is taken for it.
                uses = (track.uses[0] for track in self._observer.tracks if track.profile.id in self._televisions)
                showing = Spans.union(uses).since(t) == 0
                verdicts[showing] = verdicts[showing].any(axis=1, keepdims=True) & (np.array(KEYS) == TELEVISION)
            yield from zip(t.tolist(), (list(compress(KEYS, one)) for one in verdicts.tolist()), strict=True)


def _is_television(sensor: Sensor) -> bool:
    words = {sensor.device_class, *sensor.title.casefold().split()}
    return sensor.id.startswith("media_player.") and bool(words & {"tv", "television"})
