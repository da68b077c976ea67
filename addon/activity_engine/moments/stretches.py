"""Ordinary sensors say little in five seconds, so their history is cut into longer stretches."""

import numpy as np

from ..features import MEMORY, Evidence, Observer, Spans

_PAUSE = 120.0  # A longer pause ends a burst of activity.
_SHORTEST = 20.0
_USE_PAUSE = 60.0
_SUSTAINED = 40.0
_SHORTEST_LULL = 300.0
P = dict(piece=3, ctx=0.0, day=0.4, burst=0.0, both=0, pas=60, length=0.5, count=0.5)


def find_stretches(observer: Observer) -> tuple[np.ndarray, np.ndarray]:
    """Bursts of signs, cut where something starts or stops being used, and the lulls between them."""
    bursts = observer.signs(gap=_PAUSE)
    uses = [Spans.union([track.signs], _USE_PAUSE) for track in observer.tracks]
    edges = [edge[use.end - use.start >= _SUSTAINED] for use in uses for edge in (use.start, use.end)]
    cuts = np.unique(np.concatenate([np.empty(0), *edges]))
    stretches = _lulls(observer, bursts)
    ends = np.minimum(np.maximum(bursts.end, bursts.start + _SHORTEST), observer.history.end)
    for start, end in zip(bursts.start, ends, strict=True):
        shortest = max(_SHORTEST, P["piece"] * np.sqrt(max(end - start, 0)))
        for cut in cuts[np.searchsorted(cuts, start) : np.searchsorted(cuts, end - shortest)]:
            if cut - start >= shortest:
                stretches.append((start, cut))
                start = cut
        stretches.append((start, end))
    start, end = np.array(sorted(stretches)).reshape(-1, 2).T
    return start[end - start >= 1], end[end - start >= 1]


def describe_stretches(observer: Observer, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """What was used and how much, for how long, and at what time of day."""
    length, middle = end - start, (start + end) / 2
    day = middle * (2 * np.pi / 86_400)
    bursts = observer.signs(gap=_PAUSE)
    lull = are_lulls(observer, start, end)
    burst = bursts.count(middle) - 1
    burst_length = np.where(lull, length, np.minimum(bursts.end, observer.history.end)[burst] - bursts.start[burst])
    columns = [P["length"] * np.log(length), P["burst"] * np.log(burst_length + _SHORTEST), P["day"] * np.sin(day), P["day"] * np.cos(day), 1.5 * lull]
    columns += [0.5 * lull * passed for passed in _passages(observer, start, end)]
    for track in observer.tracks:
        for use in track.uses:
            weight = 1.0 if track.profile.evidence is Evidence.WHILE_ON else 0.5
            columns.append(weight * np.where(lull, 0.5 * (_share(use, start - 80, start) + _share(use, end, end + 60)), _share(use, start, end)))
            columns.append(P["ctx"] * weight * _share(use, start - 300, np.minimum(end + 300, observer.history.end)))
        count = track.signs.count(end - 0.5) - track.signs.count(start - 0.5)
        columns.append(P["count"] * np.tanh(count / 2))
    return np.array(columns, np.float32).T


def are_lulls(observer: Observer, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return np.asarray(observer.signs(gap=_PAUSE).since(start) > 0)


def _share(use: Spans, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(((use.covered(end) - use.covered(start)) / (end - start)).clip(0)))


def _lulls(observer: Observer, bursts: Spans) -> list[tuple[float, float]]:
    """Pauses between bursts in which someone may be resting here, as nobody was seen to leave or to arrive."""
    start, end = bursts.end[:-1] + _SHORTEST, bursts.start[1:]
    left, came = _passages(observer, start, end)
    stayed = (end - start < MEMORY) & (left * 1 + came <= P["both"])
    return list(zip(start[stayed], end[stayed], strict=True))


def _passages(observer: Observer, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether another room saw someone as a lull began, and as it ended."""
    elsewhere = observer.onsets_elsewhere()
    return elsewhere.until(start - _SHORTEST) <= P["pas"], elsewhere.since(end) <= P["pas"]
