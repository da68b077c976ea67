"""Fast sensors are asked about in five-second clips."""

import numpy as np

from ..features import TICK, WINDOW, Observer
from .embedding import draw_together, principal_components, standardise

_STRIDE = WINDOW / 2


def find_clips(observer: Observer) -> tuple[np.ndarray, np.ndarray]:
    """Clips with someone about throughout."""
    signs, history = observer.signs(gap=WINDOW), observer.history
    first = np.ceil((np.maximum(signs.start, history.start) + WINDOW - TICK) / _STRIDE)
    last = np.floor(np.minimum(signs.end, history.end) / _STRIDE)
    end = np.concatenate([np.empty(0), *map(np.arange, first, last + 1)]) * _STRIDE
    # States outlast the frames around them, and a clip needs frames in both its halves.
    edges = [end - WINDOW, end - _STRIDE, end]
    counts = [np.searchsorted(history.signals[id].t, edges, "right") for id in observer.layout.modalities]
    end = end[np.diff(counts, axis=1).all(axis=1).any(axis=0)]
    return end - WINDOW, end


def view_clips(observer: Observer, start: np.ndarray, end: np.ndarray) -> dict[str, np.ndarray]:
    return {
        source: draw_together(principal_components(standardise(block)), start, end)
        for source, block in observer.features(end).items()
    }
