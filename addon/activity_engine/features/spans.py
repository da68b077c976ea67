"""Sets of time spans."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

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

    def same_as(self, other: Self) -> bool:
        return (self.start.tobytes(), self.end.tobytes()) == (other.start.tobytes(), other.end.tobytes())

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
        length, before = self._latest_length[:, self.count(t)]
        return np.asarray(before + np.minimum(self.age(t), length))

    @cached_property
    def _latest_start(self) -> np.ndarray:
        """By how many spans have begun."""
        return np.concatenate([[-np.inf], self.start])

    @cached_property
    def _latest_end(self) -> np.ndarray:
        return np.concatenate([[-np.inf], self.end])

    @cached_property
    def _latest_length(self) -> np.ndarray:
        """That of the span itself, and of all before it."""
        lengths = np.concatenate([[0, 0], self.end - self.start])
        return np.array([lengths[1:], lengths[:-1].cumsum()])


def window_edges(ticks: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """A row of the ticks themselves, and then one for where each window begins."""
    return np.asarray(ticks - np.concatenate([[0], windows])[:, None])


class Recent(NamedTuple):
    """Sets by ticks; `share` and `begun` are sets by windows by ticks."""

    since: np.ndarray
    age: np.ndarray
    share: np.ndarray
    begun: np.ndarray


class Stack:
    """Many sets of spans, read all at once: live, it is each call that costs."""

    def __init__(self, sets: Sequence[Spans]) -> None:
        self._starts = [one.start for one in sets]
        self._firsts = np.cumsum([0, *(len(one) + 1 for one in sets[:-1])]).reshape(-1, 1, 1)
        self._start = np.concatenate([one._latest_start for one in sets])
        self._end = np.concatenate([one._latest_end for one in sets])
        self._length, self._before = np.concatenate([one._latest_length for one in sets], axis=1)

    def recent(self, ticks: np.ndarray, windows: np.ndarray) -> Recent:
        """What each set says of each tick, and of the windows that end there."""
        edges = window_edges(ticks, windows)
        rows = np.array([start.searchsorted(edges, "right") for start in self._starts]) + self._firsts
        age = edges - self._start.take(rows)
        covered = self._before.take(rows) + np.minimum(age, self._length.take(rows))
        share = np.maximum(covered[:, :1] - covered[:, 1:], 0) / windows[:, None]
        return Recent(np.maximum(ticks - self._end.take(rows[:, 0]), 0), age[:, 0], share, rows[:, :1] - rows[:, 1:])
