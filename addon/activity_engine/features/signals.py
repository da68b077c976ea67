"""A fast sensor's history in compact form: named numbers for each tick in which it reported."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from sensor_bridge.messages import TICK as TICK

from .arrays import steps

PRESENT = "present"


def ticks_in(t: np.ndarray) -> dict[float, int]:
    """The ends of the ticks that these rising times fall in, and how many times there are up to each."""
    return {tick: count for count, tick in enumerate((np.ceil(t / TICK) * TICK).tolist(), 1)}


class Signals(msgspec.Struct, eq=False, dict=True):
    """Signals are stored by name, so a signal whose meaning changes must take a new name."""

    t: np.ndarray
    names: list[str]
    values: np.ndarray

    def __len__(self) -> int:
        return len(self.t)

    def __getitem__(self, which: slice | np.ndarray) -> Self:
        return type(self)(self.t[which], self.names, self.values[which])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """All ticks in order. Where parts share a tick, the later part's counts."""
        names = parts[-1].names
        t = np.concatenate([part.t for part in parts])
        order = t.argsort(kind="stable")
        order = order[steps(t[order][::-1], np.inf)[::-1] < 0]
        return cls(t[order], names, np.concatenate([part.columns(names) for part in parts]).take(order, axis=0))

    def renewed(self, part: Self) -> Self:
        """With the part in place of whatever there was for its time."""
        first, stop = self.t.searchsorted([part.t[0], part.t[-1] + TICK / 2]).tolist()
        pairs = (self.t, part.t), (self.columns(part.names), part.values)
        t, values = (np.concatenate([old[:first], new, old[stop:]]) for old, new in pairs)
        return type(self)(t, part.names, values)

    @cached_property
    def present(self) -> np.ndarray:
        """Whether the sensor saw someone in each tick."""
        return np.asarray(self.values[:, self.names.index(PRESENT)] >= 0.3)

    def columns(self, names: list[str]) -> np.ndarray:
        """The values of these signals, NaN for any that were not recorded."""
        if names == self.names:
            return self.values
        padded = np.pad(self.values, ((0, 0), (0, 1)), constant_values=np.nan)
        return padded[:, [self.names.index(name) if name in self.names else -1 for name in names]]

    def since(self, start: float) -> Self:
        return self[self.t.searchsorted(start) :]
