"""Follows one room through time. Live recognition and replay both run this, on the same grid of ticks."""

from collections.abc import Iterator
from enum import StrEnum

import msgspec
import numpy as np

from ..answers import NOTHING
from ..features import GRACE, VISIT_GAP, WINDOW, History, Observer
from ..recogniser import RoomModel
from .smoothing import SteadyChoice

_BATCH = 8192
_FAST_LINGER = 10.0
P = dict(fr=0.7, fm=0.1, sr=0.4, sm=0.15, forbid=1)


class Status(StrEnum):
    ACTIVE = "active"
    IDLE = "idle"
    UNFAMILIAR = "unfamiliar"
    EMPTY = "empty"
    OFFLINE = "offline"


class Now(msgspec.Struct, frozen=True):
    status: Status
    activity: str | None = None
    zone: str | None = None


_OFFLINE, _EMPTY = Now(Status.OFFLINE), Now(Status.EMPTY)


class Follower:
    def __init__(self, model: RoomModel, history: History, start: float, now: Now = _OFFLINE) -> None:
        """Follows from just before `start`, when the room was as `now` says."""
        self.now = now
        self._recogniser, self._observer = model.recogniser, Observer(model.layout, history)
        self._step, fast = model.layout.step, model.layout.is_fast
        self._next = int(np.ceil(start / self._step))
        self._linger = _FAST_LINGER if fast else VISIT_GAP
        rate, margin = (P["fr"], P["fm"]) if fast else (P["sr"], P["sm"])
        self._activity, self._zone = SteadyChoice(rate, margin), SteadyChoice(rate / 2, 2 * margin)
        self._strange = SteadyChoice(rate / 2, 0.3)
        self._patience = self._linger
        if self._recogniser:
            self._patience = max(self._linger, self._recogniser.patience.max())
            if now.activity in self._recogniser.activities.classes:
                self._activity.reset(self._recogniser.activities.classes.index(now.activity))

    def advance(self, until: float) -> Iterator[tuple[float, Now]]:
        """The changes at every tick up to `until`."""
        stop = int(until // self._step) + 1
        while self._next < stop:
            ticks = np.arange(self._next, min(self._next + _BATCH, stop)) * self._step
            self._next += len(ticks)
            for tick, now in self._judge(ticks):
                if now != self.now:
                    self.now = now
                    yield tick, now

    def _judge(self, ticks: np.ndarray) -> Iterator[tuple[float, Now]]:
        silence, quiet = self._observer.silence(ticks), self._observer.signs().since(ticks)
        offline = silence > GRACE
        # During a brief dropout nothing is judged, so the room stays as it was.
        heard = silence <= WINDOW
        empty = heard & (quiet > self._patience)
        watched = heard & ~empty & ((quiet <= VISIT_GAP) | (ticks % 60 == 0))
        judgements = self._recognise(ticks[watched], quiet[watched])
        first_of_run = np.diff(offline * 2 + empty, prepend=-1) != 0
        for row in np.flatnonzero(watched | (first_of_run & (offline | empty))).tolist():
            if watched[row]:
                yield float(ticks[row]), next(judgements)
            else:
                for choice in (self._activity, self._zone, self._strange):
                    choice.reset()
                yield float(ticks[row]), _OFFLINE if offline[row] else _EMPTY

    def _recognise(self, ticks: np.ndarray, quiet: np.ndarray) -> Iterator[Now]:
        if (recogniser := self._recogniser) is None:
            yield from [Now(Status.UNFAMILIAR)] * len(ticks)
            return
        beliefs = recogniser.believe(self._observer.features(ticks), quiet)
        # With no expert left to vote, the moment is unfamiliar too.
        strange = (beliefs.strangeness > 1) | ~beliefs.activities.any(axis=1)
        strangeness = np.column_stack([~strange, strange]).astype(float).tolist()
        Z, A = beliefs.zones.tolist(), beliefs.activities.tolist()
        for row, someone_about in enumerate((quiet <= self._linger).tolist()):
            zones = recogniser.zones.classes
            zone = zones[self._zone.update(Z[row])] if zones else None
            activity = recogniser.activities.classes[self._activity.update(A[row])]
            unfamiliar = self._strange.update(strangeness[row])
            if P['forbid'] and not someone_about and self.now.activity is None:
                yield _EMPTY
            elif activity != NOTHING and not unfamiliar:
                yield Now(Status.ACTIVE, activity, zone)
            elif someone_about:
                yield Now(Status.UNFAMILIAR if unfamiliar else Status.IDLE, None, zone)
            else:
                yield _EMPTY
