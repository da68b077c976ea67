"""The spans of a room's history that could be asked about, placed so that alike ones lie close."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..features import TICK, WINDOW, Observer, Spans
from .stretches import are_lulls, describe_stretches, find_stretches

_CLIP_STRIDE = WINDOW / 2
_MOST_CANDIDATES = 6000
_NEAR_ANSWER = 30.0
_MOST_COMPONENTS = 20
P = dict(steps=0, k=6, time=2, tw=2, white=0)


@dataclass(frozen=True)
class Candidates:
    start: np.ndarray
    end: np.ndarray
    lull: np.ndarray
    """Whether the span has no sign of anyone."""
    views: dict[str, np.ndarray]
    """Each sensor's coordinates for every span, the most telling first; NaN where it was missing."""

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def places(self) -> np.ndarray:
        """All views side by side, scaled so that two spans lie at a mean squared distance of one."""
        places = np.nan_to_num(np.hstack([np.empty((len(self), 0), np.float32), *self.views.values()]))
        if P['steps'] and len(self) > 20 and not np.ptp(self.end - self.start):
            places = self._diffuse(places)
        return places / np.sqrt(2 * places.var(axis=0).sum() + 1e-9) if len(self) else places

    def _diffuse(self, x):
        from scipy import sparse
        n = len(x)
        d = (x**2).sum(1)[:, None] + (x**2).sum(1) - 2 * x @ x.T
        near = np.argpartition(d + 1e3 * (np.abs(self.end[:, None] - self.end) < 6), P['k'], axis=1)[:, :P['k']]
        W = sparse.csr_array((np.full(near.size, 1 / P['k']), near.ravel(), np.arange(n + 1) * P['k']), (n, n))
        step = ((x[2:] - x[:-2])**2).sum(1); step = np.append(step, step[-1])
        link = P['time'] * np.exp(-step / (np.median(step) * P['tw'])) * (np.diff(self.end) < 3)
        W = W + W.T + sparse.diags_array([link, link, np.ones(n)], offsets=[1, -1, 0])
        W = W / W.sum(1)[:, None]
        for _ in range(P['steps']): x = W @ x
        return x.astype(np.float32)

    def distances(self, rows: np.ndarray, others: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Squared distances, rows by others."""
        one, other = self.places[rows], self.places[others]
        return np.asarray(
            ((one**2).sum(axis=1)[:, None] + (other**2).sum(axis=1) - 2 * one @ other.T).clip(0)
        )

    def share_within(self, spans: Spans) -> np.ndarray:
        return np.asarray((spans.covered(self.end) - spans.covered(self.start)) / (self.end - self.start))


def find_candidates(observer: Observer, answered: Spans) -> Candidates:
    """The most recent spans, and those near answers however old."""
    start, end = _clips(observer) if observer.layout.is_fast else find_stretches(observer)
    recent = np.arange(len(start)) >= len(start) - _MOST_CANDIDATES
    older = np.flatnonzero(~recent & (answered.until(start) <= end - start + _NEAR_ANSWER))
    keep = np.append(older[-_MOST_CANDIDATES:], np.flatnonzero(recent))
    start, end = start[keep], end[keep]
    if not len(start):
        return Candidates(start, end, np.zeros(0, bool), {})
    if observer.layout.is_fast:
        views = {source: standardise(block) for source, block in observer.features(end).items()}
    else:
        views = {"entities": describe_stretches(observer, start, end)}
    return Candidates(start, end, np.zeros(len(start), bool) if observer.layout.is_fast else are_lulls(observer, start, end), {source: _reduce(view) for source, view in views.items()})


def standardise(block: np.ndarray) -> np.ndarray:
    """Unit variance with outliers clipped. Missing rows stay missing; other gaps become the mean."""
    present = ~np.isnan(block[:, 0])
    values = np.ma.masked_invalid(block)
    scaled = ((values - values.mean(axis=0)) / (values.std(axis=0) + 1e-3)).filled(0).clip(-3, 3)
    return np.where(present[:, None], scaled, np.nan).astype(np.float32)


def _clips(observer: Observer) -> tuple[np.ndarray, np.ndarray]:
    """Five-second clips with someone in view throughout."""
    signs = observer.signs(gap=WINDOW)
    first = np.ceil((np.maximum(signs.start, observer.history.start) + WINDOW - TICK) / _CLIP_STRIDE)
    last = np.floor(np.minimum(signs.end, observer.history.end) / _CLIP_STRIDE)
    end = np.concatenate([np.empty(0), *map(np.arange, first, last + 1)]) * _CLIP_STRIDE
    # States outlast the frames around them, and a clip with no frames has nothing to show.
    frames = [observer.history.signals[id].t for id in observer.layout.fixed_sensors]
    filled = np.max(
        [np.searchsorted(t, end, "right") - np.searchsorted(t, end - WINDOW, "right") for t in frames], 0
    )
    end = end[filled >= 0.8 * WINDOW / TICK]
    return end - WINDOW, end


def _reduce(view: np.ndarray) -> np.ndarray:
    """The principal components, with a total variance of one."""
    rows = view[~np.isnan(view[:, 0])].astype(np.float64)
    if not len(rows):
        return view[:, :1]
    centred = rows - rows.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(rows))
    variances, axes = variances[::-1][:_MOST_COMPONENTS].clip(1e-6), axes[:, ::-1][:, :_MOST_COMPONENTS]
    w = P['white'] if view.shape[1] > 100 else 0
    axes = axes / variances ** (w / 2) / np.sqrt((variances ** (1 - w)).sum())
    return np.asarray((view - rows.mean(axis=0)) @ axes, np.float32)
