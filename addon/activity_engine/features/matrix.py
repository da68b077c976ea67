"""The spatial matrix: a room's sensors against time. Side by side, rooms show what goes on in parallel."""

from typing import NamedTuple

import numpy as np

from .history import History
from .layout import Layout
from .observer import Observer
from .signals import Signals
from .tracks import Track


class Row(NamedTuple):
    sensor: str
    activity: np.ndarray
    """From 0 to 1 for each bin; NaN where the sensor was missing."""


def matrix(layout: Layout, history: History, edges: np.ndarray) -> list[Row]:
    """A row for each of the room's own sensors, with a bin between each two edges."""
    fast = [Row(id, _presence(history.signals.get(id), edges)) for id in layout.modalities]
    return fast + [Row(track.profile.id, _use(track, edges)) for track in Observer(layout, history).tracks]


def _presence(signals: Signals | None, edges: np.ndarray) -> np.ndarray:
    if signals is None:
        return np.full(len(edges) - 1, np.nan)
    heard, present = (np.diff(np.searchsorted(t, edges, "right")) for t in (signals.t, signals.t[signals.present]))
    return np.where(heard > 0, present / heard.clip(1), np.nan)


def _use(track: Track, edges: np.ndarray) -> np.ndarray:
    """A door that is open for a second of an hour must still show, so each use counts for something."""
    start, end, use = edges[:-1], edges[1:], track.uses[0]
    activity = np.maximum(use.share(start, end), np.tanh(np.diff(use.count(edges)) / 2))
    return np.where(track.online.share(start, end) > 0, activity, np.nan)
