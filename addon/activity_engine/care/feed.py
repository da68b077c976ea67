"""From a history to readings in time order. Reading it piece by piece, as it grows, gives the same."""

from collections.abc import Iterator
from math import inf
from operator import itemgetter

import numpy as np
from msgspec.structs import replace

from sensor_bridge.frames import Modality

from ..features import History, Signals
from ..recording import StateValue
from .sensors import Source
from .setup import Setup

Reading = tuple[float, str, StateValue]

_STEP = 5.0
_GONE_AFTER = 90.0
_LEVELS = {"stove": ("hottest", np.expm1), "fridge": ("cold_area", np.square), "tap": ("running_water", np.abs)}
_LEAST_PRESENT = {Modality.THERMAL: 0.6, Modality.RADAR: 0.15}
"""The share of ticks: a thermal array is noisy, and a radar loses whoever stands still."""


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
                # A word from a meter is some error of its own.
                words = np.full(len(new), "") if id in setup.meters else new.words
                readings += [(t, id, value) for t, value in replace(new, words=words).rows()]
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
    if signals.t[0] // _STEP == signals.t[-1] // _STEP and until - signals.t[-1] <= _GONE_AFTER:
        return  # Live, most calls come within a step.
    stops = signals.t[np.diff(signals.t, append=until) > _GONE_AFTER] + _GONE_AFTER
    yield from ((t, id, None) for t in stops[stops > after].tolist() for id in (source.id, *roles.values()))
    starts = np.flatnonzero(np.diff(signals.t // _STEP, prepend=-1))
    if len(starts) < 2:
        return
    times, ticks = signals.t[starts[1:]], np.diff(starts)
    fresh = (times > after) & (times - signals.t[starts[1:] - 1] <= _GONE_AFTER)

    def means(values: np.ndarray) -> Iterator[tuple[float, float]]:
        totals = np.add.reduceat(np.nan_to_num(values.astype(float)), starts)[:-1]
        return zip(times[fresh].tolist(), (totals / ticks)[fresh].tolist(), strict=True)

    least = _LEAST_PRESENT.get(source.modality, 0.25)
    yield from ((t, source.id, "on" if share > least else "off") for t, share in means(_someone(source, signals)))
    for role, id in roles.items():
        name, convert = _LEVELS[role]
        yield from ((t, id, level) for t, level in means(convert(signals.columns([name])[:, 0].astype(float))))


def _someone(source: Source, signals: Signals) -> np.ndarray:
    if source.modality is Modality.SOUND:
        return np.asarray(signals.columns(["person"])[:, 0] >= 1)
    if source.modality is not Modality.THERMAL:
        return signals.present
    # What is faint, still and beside a hot spot is the worktop that it has warmed.
    distance, peak, own_change, change = signals.columns(["hot_distance", "peak", "body_change", "change"]).T
    return np.asarray(signals.present & ~((distance < 0.35) & (peak < np.log(3)) & (own_change < change + 0.7)))
