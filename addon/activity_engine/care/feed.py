"""From a history to readings in time order. Reading it piece by piece, as it grows, gives the same."""

from collections.abc import Iterator
from math import inf
from operator import itemgetter

import numpy as np

from sensor_bridge.frames import Modality

from ..features import History, Signals
from ..recording import StateValue
from .sensors import Source
from .setup import Setup

Reading = tuple[float, str, StateValue]

_STEP = 5.0
_GONE_AFTER = 90.0


def channel(source: Source) -> str:
    """What the readings of a sensor's appliance go by. A fast sensor's own id is for people."""
    return source.id if source.is_entity else f"{source.id}/{source.role}"


class Feed:
    def __init__(self, start: float) -> None:
        self._start = start
        self._read: dict[str, float] = {}
        self._expected: set[str] = set()

    def take(self, setup: Setup, history: History, until: float) -> list[Reading]:
        """What is new since the last call."""
        ids = setup.entities | {source.id for source in setup.needed}
        absent = [id for id in sorted(ids - self._expected) if not (history.states.get(id) or history.signals.get(id))]
        readings: list[Reading] = [(self._start, id, None) for id in absent]
        self._read, self._expected = {id: t for id, t in self._read.items() if id in ids}, ids
        for id in sorted(setup.entities):
            if (log := history.states.get(id)) and log.t[-1] > (after := self._read.get(id, -inf)):
                new = log[log.t > after] if id in self._read else log.since(self._start)
                readings += [(t, id, value) for t, value in new.rows()]
                self._read[id] = float(log.t[-1])
        for source in setup.needed:
            if signals := history.signals.get(source.id):
                roles = {one.role: channel(one) for one, _ in setup.gauged if one.id == source.id}
                if fresh := list(_steps(source, roles, signals, self._read.get(source.id, 0), until)):
                    readings += fresh
                    self._read[source.id] = max(reading[0] for reading in fresh)
        self._start = until
        return sorted(readings, key=itemgetter(0))


def _steps(source: Source, roles: dict[str, str], signals: Signals, after: float, until: float) -> Iterator[Reading]:
    """A reading for every few seconds, timed by the first tick after them, and a missing one where ticks stop."""
    signals = signals.since(min(after // _STEP * _STEP, signals.t[-1]))
    stops = signals.t[np.diff(signals.t, append=until) > _GONE_AFTER] + _GONE_AFTER
    yield from ((t, id, None) for t in stops[stops > after].tolist() for id in (source.id, *roles.values()))
    starts = np.flatnonzero(np.diff(signals.t // _STEP, prepend=-1))
    if len(starts) < 2:
        return
    times, ticks = signals.t[starts[1:]], np.diff(starts)
    fresh = (times > after) & (times - signals.t[starts[1:] - 1] <= _GONE_AFTER)

    def means(values: np.ndarray) -> np.ndarray:
        return np.asarray(np.add.reduceat(np.nan_to_num(values.astype(float)), starts)[:-1][fresh] / ticks[fresh])

    def column(name: str) -> np.ndarray:
        return signals.columns([name])[:, 0].astype(float)

    # One tick in ten is more often noise than a person.
    someone = means(column("person") >= 1 if source.modality is Modality.SOUND else signals.present) > 0.15
    for t, seen in zip(times[fresh].tolist(), someone.tolist(), strict=True):
        yield t, source.id, "on" if seen else "off"
    for role, id in roles.items():
        if role == "stove":
            levels = np.expm1(column("hottest"))
        else:
            levels = column("cold_area") ** 2 if role == "fridge" else column("running_water")
        yield from ((t, id, level) for t, level in zip(times[fresh].tolist(), means(levels).tolist(), strict=True))
