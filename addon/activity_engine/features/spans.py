"""Sets of time spans."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Spans:
    """Spans in order, none overlapping. The last may be endless, and any may be an instant."""

    start: np.ndarray
    end: np.ndarray

    @classmethod
    def at(cls, instants: np.ndarray) -> Self:
        return cls(instants, instants)

    @classmethod
    def merged(cls, start: np.ndarray, end: np.ndarray, gap: float = 0.0) -> Self:
        """Join spans that overlap, or lie no more than `gap` apart."""
        order = start.argsort(kind="stable")
        start, reach = start[order], np.maximum.accumulate(end[order])
        first = start - np.concatenate([[-np.inf], reach[:-1]]) > gap
        return cls(start[first], reach[np.concatenate([first[1:], first[:1]])])

    @classmethod
    def union(cls, sets: Iterable[Self], gap: float = 0.0) -> Self:
        parts = list(sets)
        start, end = ([np.empty(0), *(getattr(part, edge) for part in parts)] for edge in ("start", "end"))
        return cls.merged(np.concatenate(start), np.concatenate(end), gap)

    def __len__(self) -> int:
        return len(self.start)

    def __and__(self, other: Self) -> Self:
        start, end = np.maximum.outer(self.start, other.start), np.minimum.outer(self.end, other.end)
        return type(self)(start[start <= end], end[start <= end])

    def since(self, t: np.ndarray) -> np.ndarray:
        """Seconds since the latest span ended: zero within one, endless before the first."""
        return np.asarray(np.maximum(t - self._latest_end[self.count(t)], 0))

    def age(self, t: np.ndarray) -> np.ndarray:
        """Seconds since the latest span began."""
        return np.asarray(t - self._latest_start[self.count(t)])

    def until(self, t: np.ndarray) -> np.ndarray:
        """Seconds until the next span begins: zero within one. This looks ahead of `t`."""
        return np.asarray((np.append(self.start, np.inf)[np.searchsorted(self.end, t)] - t).clip(0))

    def count(self, t: np.ndarray) -> np.ndarray:
        """How many spans have begun."""
        return np.asarray(self.start.searchsorted(t, "right"))

    def share(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """How much of each interval lies within spans."""
        return np.asarray(((self.covered(end) - self.covered(start)) / (end - start)).clip(0))

    def covered(self, t: np.ndarray) -> np.ndarray:
        """Seconds within spans up to each time."""
        if not len(self):
            return np.zeros(t.shape)
        latest = np.maximum(self.count(t) - 1, 0)
        start = self.start[latest]
        return np.asarray(self._covered_before[latest] + np.maximum(np.minimum(t, self.end[latest]) - start, 0))

    @cached_property
    def _latest_start(self) -> np.ndarray:
        """By how many spans have begun."""
        return np.concatenate([[-np.inf], self.start])

    @cached_property
    def _latest_end(self) -> np.ndarray:
        return np.concatenate([[-np.inf], self.end])

    @cached_property
    def _covered_before(self) -> np.ndarray:
        return np.append(0, np.cumsum((self.end - self.start)[:-1]))
