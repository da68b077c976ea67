"""Ordinary sensors say little in five seconds, so they are asked about in longer stretches."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..features import MEMORY, Evidence, Observer, Spans
from .embedding import principal_components

PAUSE = 120.0
"""A longer time without signs ends a burst of activity."""

_SHORTEST = 20.0
_USE_PAUSE = 60.0
_SUSTAINED, _SUSTAINED_ELSEWHERE = 30.0, 3600.0
_PASSAGE = 60.0  # The time that it takes to be noticed in the next room.
_PRESENCE_IF_UNSEEN_LEAVING, _PRESENCE_WITHIN_A_STAY, _LEAST_PRESENCE = 0.3, 0.5, 0.04


def find_stretches(observer: Observer) -> tuple[np.ndarray, np.ndarray]:
    """Bursts of signs, cut where a use starts or stops, and lulls, cut where someone settles in another room."""
    bursts = observer.signs(gap=PAUSE)
    ends = np.minimum(np.maximum(bursts.end, bursts.start + _SHORTEST), observer.history.end)
    uses = _edges((Spans.union([track.signs], _USE_PAUSE) for track in observer.tracks), _SUSTAINED)
    stays = _edges((observer.signs_in(room, PAUSE) for room in observer.layout.elsewhere), _SUSTAINED_ELSEWHERE)
    stretches = [*_cut(bursts.start, ends, uses, 3), *_cut(bursts.end[:-1] + _SHORTEST, bursts.start[1:], stays, 20)]
    start, end = np.array(sorted(stretches)).reshape(-1, 2).T
    # A sensor that is on for days on end is stuck, and no one activity explains that.
    usable = (end - start >= 1) & (end - start <= 2 * MEMORY)
    return start[usable], end[usable]


def presence_in(observer: Observer, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Someone may rest through a lull if no other room saw them leave or return, or it is short beside their stay."""
    bursts, elsewhere = observer.signs(gap=PAUSE), observer.onsets_elsewhere
    before, after = bursts.since(start).clip(max=MEMORY), bursts.until(end).clip(max=MEMORY)
    began, ended, reach = start - before, end + after, end - start + np.minimum(before, after)
    unseen = (ended - began < MEMORY) & (elsewhere.until(began) > _PASSAGE) & (elsewhere.since(ended) > _PASSAGE)
    stay = np.maximum(bursts.share(began - reach, began), bursts.share(ended, ended + reach))
    likely = np.maximum(_PRESENCE_IF_UNSEEN_LEAVING * unseen * bool(elsewhere), _PRESENCE_WITHIN_A_STAY * stay**2)
    return np.where(before > 0, likely.clip(_LEAST_PRESENCE), 1)


def variety_in(observer: Observer, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """How many entities showed someone in each stretch."""
    return np.asarray(np.sum([track.signs.until(start) <= end - start for track in observer.tracks], axis=0))


def view_stretches(observer: Observer, start: np.ndarray, end: np.ndarray) -> dict[str, np.ndarray]:
    return {"entities": principal_components(describe_stretches(observer, start, end))}


def describe_stretches(observer: Observer, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """What was used and how much, for how long, and at what time of day. A lull is known more by its setting."""
    length, lull = end - start, presence_in(observer, start, end) < 1
    day, clock = observer.day_angle((start + end) / 2), np.where(lull, 1, 0.6)
    columns = [1.5 * lull, clock * np.sin(day), clock * np.cos(day)]
    columns += [np.where(lull, 0.6 * np.log(length / 1800), 0.35 * np.log(length / 180))]
    columns += [0.7 * lull * observer.signs_in(room, PAUSE).share(start, end) for room in observer.layout.elsewhere]
    for track in observer.tracks:
        weight = 1.0 if track.profile.evidence is Evidence.WHILE_ON else 0.7
        onsets = track.signs.count(end - 0.5) - track.signs.count(start - 0.5)
        columns += [weight * np.sqrt(use.share(start, end)) for use in track.uses]
        columns += [0.8 * np.tanh(onsets / 2), 0.6 * np.tanh(onsets / (1 + length / 60))]
    return np.array(columns, np.float32).T


def _edges(spans: Iterable[Spans], shortest: float) -> np.ndarray:
    edges = [edge[one.end - one.start >= shortest] for one in spans for edge in (one.start, one.end)]
    return np.unique(np.concatenate([np.empty(0), *edges]))


def _cut(starts: np.ndarray, ends: np.ndarray, cuts: np.ndarray, coarseness: float) -> Iterator[tuple[float, float]]:
    """The longer a span, the longer its pieces."""
    shortest = np.maximum(_SHORTEST, coarseness * np.sqrt((ends - starts).clip(0)))
    first, last = np.searchsorted(cuts, [starts, ends - shortest])
    for start, end, least, *inner in zip(*(one.tolist() for one in (starts, ends, shortest, first, last)), strict=True):
        for cut in cuts[slice(*inner)].tolist():
            if cut - start >= least:
                yield start, cut
                start = cut
        yield start, end
