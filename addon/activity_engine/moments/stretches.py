"""Ordinary sensors say little in five seconds, so they are asked about in longer stretches."""

import numpy as np

from ..features import MEMORY, Evidence, Observer, Spans
from .embedding import principal_components

PAUSE = 120.0
"""A longer time without signs ends a burst of activity."""

_SHORTEST = 20.0
_USE_PAUSE = 60.0
_SUSTAINED = 30.0
_PASSAGE = 60.0  # The time that it takes to be noticed in the next room.


def find_stretches(observer: Observer) -> tuple[np.ndarray, np.ndarray]:
    """Bursts of signs, cut where something starts or stops being used, and the lulls between them."""
    bursts = observer.signs(gap=PAUSE)
    uses = [Spans.union([track.signs], _USE_PAUSE) for track in observer.tracks]
    edges = [edge[use.end - use.start >= _SUSTAINED] for use in uses for edge in (use.start, use.end)]
    cuts = np.unique(np.concatenate([np.empty(0), *edges]))
    stretches = _lulls(observer, bursts)
    ends = np.minimum(np.maximum(bursts.end, bursts.start + _SHORTEST), observer.history.end)
    for start, end in zip(bursts.start, ends, strict=True):
        shortest = max(_SHORTEST, 3 * np.sqrt(max(end - start, 0)))
        for cut in cuts[np.searchsorted(cuts, start) : np.searchsorted(cuts, end - shortest)]:
            if cut - start >= shortest:
                stretches.append((start, cut))
                start = cut
        stretches.append((start, end))
    start, end = np.array(sorted(stretches)).reshape(-1, 2).T
    # A sensor that is on for days on end is stuck, and no one activity explains that.
    usable = (end - start >= 1) & (end - start <= 2 * MEMORY)
    return start[usable], end[usable]


def are_lulls(observer: Observer, start: np.ndarray) -> np.ndarray:
    return np.asarray(observer.signs(gap=PAUSE).since(start) > 0)


def view_stretches(observer: Observer, start: np.ndarray, end: np.ndarray) -> dict[str, np.ndarray]:
    """What was used and how much, for how long, and at what time of day. A lull is known by its edges."""
    day, lull = (start + end) * (np.pi / 86_400), are_lulls(observer, start)
    columns = [0.5 * np.log(end - start), 0.4 * np.sin(day), 0.4 * np.cos(day), 1.5 * lull]
    for track in observer.tracks:
        weight = 1.0 if track.profile.evidence is Evidence.WHILE_ON else 0.5
        for use in track.uses:
            edges = (use.share(start - _SHORTEST - _PASSAGE, start) + use.share(end, end + _PASSAGE)) / 2
            columns.append(weight * np.sqrt(np.where(lull, edges, use.share(start, end))))
        onsets = track.signs.count(end - 0.5) - track.signs.count(start - 0.5)
        columns.append(0.7 * np.tanh(onsets / 2))
    return {"entities": principal_components(np.array(columns, np.float32).T)}


def _lulls(observer: Observer, bursts: Spans) -> list[tuple[float, float]]:
    """Pauses in which someone may be resting here, as no other room saw them leave or come back."""
    start, end, elsewhere = bursts.end[:-1], bursts.start[1:], observer.onsets_elsewhere
    stayed = (end - start < MEMORY) & (elsewhere.until(start) > _PASSAGE) & (elsewhere.since(end) > _PASSAGE)
    return list(zip(start[stayed] + _SHORTEST, end[stayed], strict=True))
