"""Follows one room through time. Live recognition and replay both run this, on the same grid of ticks."""

from collections.abc import Iterator
from enum import StrEnum
from functools import reduce
from typing import NamedTuple

import msgspec
import numpy as np

from ..answers import NOTHING
from ..features import GRACE, VISIT_GAP, WINDOW, History, Observer, steps
from ..recogniser import RoomModel
from .smoothing import SteadyChoice

_BATCH = 8192
_ALERT = 15.0  # For so long after an entity changes, every tick is looked at.
_STEADY_STEP, _RESTING_STEP = 20.0, 60.0  # Little changes while no entity does, and less long after the last sign.


class Status(StrEnum):
    ACTIVE = "active"
    IDLE = "idle"
    UNFAMILIAR = "unfamiliar"
    EMPTY = "empty"
    OFFLINE = "offline"


class Now(msgspec.Struct, frozen=True):
    status: Status
    activities: tuple[str, ...] = ()
    """The leading one first."""
    zone: str | None = None

    @property
    def activity(self) -> str | None:
        return next(iter(self.activities), None)


class _Pace(NamedTuple):
    linger: float
    """Seconds after a sign for which someone is still taken to be about."""
    margin: float


_FAST, _SLOW = _Pace(8.0, 0.02), _Pace(VISIT_GAP, 0.1)
OFFLINE, _EMPTY = Now(Status.OFFLINE), Now(Status.EMPTY)


class Follower:
    def __init__(self, model: RoomModel, history: History, start: float, now: Now = OFFLINE) -> None:
        """Follows from `start`, before which the room was as `now` says."""
        self._now, self._recogniser, self._observer = now, model.recogniser, Observer(model.layout, history)
        self._step = model.layout.step
        self._next = self._first = int(np.ceil(start / self._step))
        self._linger, margin = _FAST if model.layout.is_fast else _SLOW
        self._activity = SteadyChoice(model.recogniser.proof if model.recogniser else 0, margin)
        self._zone, self._strange = SteadyChoice(0.5, 0.1), SteadyChoice(2.5, 0)
        self._patience = self._linger
        if recogniser := self._recogniser:
            self._patience = max(self._linger, recogniser.patience.max())
            if now.activity in recogniser.activities.classes:
                self._activity.reset(recogniser.activities.classes.index(now.activity))

    def advance(self, until: float) -> Iterator[tuple[float, Now]]:
        """The changes at every tick up to `until`."""
        stop = int(until // self._step) + 1
        while self._next < stop:
            ticks = np.arange(self._next, min(self._next + _BATCH, stop)) * self._step
            self._next += len(ticks)
            for tick, now in self._judge(ticks):
                if now != self._now:
                    self._now = now
                    yield tick, now

    def _judge(self, ticks: np.ndarray) -> Iterator[tuple[float, Now]]:
        silence, quiet = self._observer.silence(ticks), self._observer.quiet(ticks)
        # During a brief dropout the room is neither heard nor offline, and stays as it was.
        heard, offline = silence <= WINDOW, silence > GRACE
        empty = heard & (quiet > self._patience)
        watched = heard & ~empty & self._worth_a_look(ticks, quiet)
        recognised = self._recognise(ticks[watched], quiet[watched])
        newly = steps(offline * 2 + empty, -1) != 0
        rows = watched | (newly & (offline | empty))
        for tick, is_watched, is_offline in zip(*(x[rows].tolist() for x in (ticks, watched, offline)), strict=True):
            if is_watched:
                yield tick, next(recognised)
            else:
                for choice in (self._activity, self._zone, self._strange):
                    choice.reset()
                yield tick, OFFLINE if is_offline else _EMPTY

    def _worth_a_look(self, ticks: np.ndarray, quiet: np.ndarray) -> np.ndarray:
        if self._observer.layout.is_fast:
            return np.ones(len(ticks), bool)
        step = np.where(quiet <= VISIT_GAP, _STEADY_STEP, _RESTING_STEP)
        due = (ticks % step == 0) | (ticks == self._first * self._step)
        return np.asarray(due | (self._observer.changes().since(ticks) <= _ALERT))

    def _recognise(self, ticks: np.ndarray, quiet: np.ndarray) -> Iterator[Now]:
        if (recogniser := self._recogniser) is None:
            yield from [Now(Status.UNFAMILIAR)] * len(ticks)
            return
        beliefs = recogniser.believe(self._observer, ticks, quiet)
        elsewhere = (self._observer.signs_in(room).since(ticks) for room in self._observer.layout.elsewhere)
        about = quiet <= self._linger, reduce(np.minimum, elsewhere, quiet) <= self._linger
        rows = zip(*(column.tolist() for column in (*about, *beliefs)), strict=True)
        for someone_about, someone_home, zones, activities, familiar_or_not in rows:
            zone = recogniser.zones.classes[self._zone.update(zones)] if any(zones) else None
            chosen = self._activity.with_companions(activities, recogniser.companions)
            names = tuple(map(recogniser.activities.classes.__getitem__, chosen))
            unfamiliar = self._strange.update(familiar_or_not)
            # An activity can outlast the signs of a person, but cannot begin without any, here or in another room.
            if NOTHING not in names and not unfamiliar and (someone_home or self._now.status is not Status.EMPTY):
                yield Now(Status.ACTIVE, names, zone)
            elif someone_about:
                yield Now(Status.UNFAMILIAR if unfamiliar else Status.IDLE, (), zone)
            else:
                yield _EMPTY
