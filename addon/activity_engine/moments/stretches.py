"""Ordinary sensors say little in five seconds, so their history is cut into longer stretches."""

import numpy as np

from ..features import MEMORY, VISIT_GAP, Observer, Spans

_PAUSE = 120.0  # A longer pause ends a burst of activity.
_SHORTEST = 20.0
_USE_PAUSE = 60.0
_SUSTAINED = 40.0
_SHORTEST_LULL = 300.0


def find_stretches(observer: Observer) -> tuple[np.ndarray, np.ndarray]:
    """Bursts of signs, cut where something starts or stops being used, and the lulls that follow them."""
    last = observer.history.end
    bursts = observer.signs(gap=_PAUSE)
    uses = [Spans.union([track.signs], _USE_PAUSE) for track in observer.tracks]
    edges = [edge[use.end - use.start >= _SUSTAINED] for use in uses for edge in (use.start, use.end)]
    cuts = np.unique(np.concatenate([np.empty(0), *edges]))
    stretches = _lulls(observer, bursts)
    for start, end in zip(
        bursts.start, np.minimum(np.maximum(bursts.end, bursts.start + _SHORTEST), last), strict=True
    ):
        for cut in cuts[np.searchsorted(cuts, start) : np.searchsorted(cuts, end - _SHORTEST)]:
            if cut - start >= _SHORTEST:
                stretches.append((start, cut))
                start = cut
        stretches.append((start, end))
    start, end = np.array(sorted(stretches)).reshape(-1, 2).T
    return start[end - start >= 1], end[end - start >= 1]


def describe_stretches(observer: Observer, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """What was used and how much, for how long, and at what time of day."""
    length = end - start
    day = (start + end) * (np.pi / 86_400)
    signs = observer.signs(gap=_PAUSE)
    busy = (signs.covered(end) - signs.covered(start)) / length
    lull = (busy < 0.5) & (length > _SHORTEST)
    columns = [0.3 * np.log(length), 0.4 * np.sin(day), 0.4 * np.cos(day), 1.5 * lull]
    for track in observer.tracks:
        for use in track.uses:
            share = np.sqrt(((use.covered(end) - use.covered(start)) / length).clip(0))
            holds = track.profile.evidence == "while_on"
            columns.append(share * (1.0 if holds else 0.5))
        count = track.signs.count(end - 0.5) - track.signs.count(start - 0.5)
        columns.append(0.5 * np.tanh(count / 2))
    return np.array(columns, np.float32).T


def _lulls(observer: Observer, bursts: Spans) -> list[tuple[float, float]]:
    """When the whole home falls quiet just after this room was used, someone may be resting in it."""
    home = Spans.union([bursts, *observer.signs_elsewhere()])
    start, end = home.end[:-1], home.start[1:]
    here = (end - start >= _SHORTEST_LULL) & (bursts.since(start) <= _PAUSE)
    return list(zip(start[here] + _SHORTEST, np.minimum(end, start + MEMORY)[here], strict=True))
