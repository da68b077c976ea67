"""Follows a room with what its microphones hear added. Live recognition and replay both run this."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from sensor_bridge.frames import Modality

from ..episodes import OFFLINE, Follower, Now, Status
from ..features import GRACE, TICK, WINDOW, History, Layout, Observer, Spans
from ..features.sounds import ACTIVITIES, KEYS, TELEVISION
from ..recogniser import RoomModel
from ..recording import Sensor
from .hearing import heard
from .names import SoundNames

_HOLDS = np.array([sound.hold for sound in ACTIVITIES.values()])
_IS_TELEVISION = np.array(KEYS) == TELEVISION
_BATCH = 8192


def microphones(layout: Layout) -> list[str]:
    return [id for id, modality in layout.modalities.items() if modality is Modality.SOUND]


class Listener:
    def __init__(self, model: RoomModel, history: History, start: float, names: SoundNames, now: Now = OFFLINE) -> None:
        self._follower, self._observer = Follower(model, history, start, now), Observer(model.layout, history)
        self._model, self._history, self._names = model, history, names
        self._microphones = microphones(model.layout)
        self._taught = self._shown = now
        self._first_unheard = int(np.ceil(start / TICK))

    def advance(self, until: float) -> Iterator[tuple[float, Now]]:
        if not self._microphones:
            yield from self._follower.advance(until)
            return
        stop = int(until // TICK) + 1
        while self._first_unheard < stop:
            ticks = np.arange(self._first_unheard, min(self._first_unheard + _BATCH, stop)) * TICK
            self._first_unheard += len(ticks)
            taught, on = dict(self._follower.advance(float(ticks[-1]))), self._on(ticks)
            changes = np.diff(on, axis=0, prepend=~on[:1]).any(axis=1) | np.isin(ticks, list(taught))
            for tick, row in zip(ticks[changes].tolist(), on[changes], strict=True):
                self._taught = taught.get(tick, self._taught)
                if (now := self._with([KEYS[column] for column in np.flatnonzero(row)])) != self._shown:
                    self._shown = now
                    yield tick, now

    def _with(self, keys: list[str]) -> Now:
        if self._taught.status is Status.OFFLINE or not (ids := self._names.report(keys)):
            return self._taught
        activities = tuple(dict.fromkeys([*self._taught.activities, *ids]))
        return replace(self._taught, status=Status.ACTIVE, activities=activities)

    def _on(self, ticks: np.ndarray) -> np.ndarray:
        """Ticks by KEYS."""
        on = np.zeros((len(ticks), len(KEYS)), bool)
        for signals in filter(None, map(self._history.signals.get, self._microphones)):
            recent = signals[slice(*np.searchsorted(signals.t, [ticks[0] - _HOLDS.max() - WINDOW, ticks[-1]], "right"))]
            verdicts = heard(recent, self._model.adaptations)
            showing = self._television_spans().since(recent.t) == 0
            verdicts[showing] = verdicts[showing].any(axis=1, keepdims=True) & _IS_TELEVISION
            latest = np.maximum.accumulate(np.where(verdicts, recent.t[:, None], -np.inf), axis=0)
            latest = np.vstack([np.full(len(KEYS), -np.inf), latest])[np.searchsorted(recent.t, ticks, "right")]
            on |= (ticks[:, None] - latest <= _HOLDS) & (Spans.at(recent.t).since(ticks) <= GRACE)[:, None]
        return np.where(on[:, _IS_TELEVISION], _IS_TELEVISION, on)

    def _television_spans(self) -> Spans:
        """When Home Assistant says that a television here is on. Whatever is heard then is taken for it."""
        televisions = {sensor.id for sensor in self._history.sensors if _is_television(sensor)}
        return Spans.union(track.uses[0] for track in self._observer.tracks if track.profile.id in televisions)


def _is_television(sensor: Sensor) -> bool:
    words = {sensor.device_class, *sensor.title.casefold().split()}
    return sensor.id.startswith("media_player.") and bool(words & {"tv", "television"})
