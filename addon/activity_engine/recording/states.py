"""The history of one Home Assistant entity."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby
from operator import eq, itemgetter
from typing import Self

import msgspec
import numpy as np

from .units import to_base

StateValue = float | str | None

_NUMBER = re.compile(r"[-+]?(\d{1,30}([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?")
_MISSING = {"", "unavailable", "unknown", "none", "nan"}
_SPREADSHEET_WORDS = {"true": "on", "false": "off"}
_LONGEST_WORD = 32


@lru_cache(maxsize=4096)
def parse_state(text: str) -> StateValue:
    """A number, a word, or None where the entity had nothing to say."""
    word = text.strip().casefold().replace("−", "-")
    if word in _MISSING:
        return None
    if _NUMBER.fullmatch(word):
        return float(word.replace(",", "."))
    return _SPREADSHEET_WORDS.get(word, word[:_LONGEST_WORD])


class StateLog(msgspec.Struct, eq=False):
    """States in time order, each holding until the next: a number, a word, or neither when missing."""

    t: np.ndarray
    numbers: np.ndarray
    words: np.ndarray

    @classmethod
    def of(cls, t: Sequence[float], values: Sequence[StateValue]) -> Self:
        """From rows in any order."""
        times = np.array(t, np.float64)
        numbers = np.array([value if isinstance(value, float) else np.nan for value in values])
        words = np.array([value if isinstance(value, str) else "" for value in values], str)
        log = cls(times, numbers, words)[np.lexsort((numbers, words, times))]
        return log if np.diff(log.t).all() else cls.of(*zip(*_untie(log.rows()), strict=True))

    def __len__(self) -> int:
        return len(self.t)

    def __getitem__(self, which: slice | np.ndarray) -> Self:
        return type(self)(self.t[which], self.numbers[which], self.words[which])

    @property
    def known(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.numbers) | (self.words != ""))

    def rows(self) -> list[tuple[float, StateValue]]:
        values = np.where(self.words != "", self.words.astype(object), self.numbers.astype(object))
        values[~self.known] = None
        return list(zip(self.t.tolist(), values.tolist(), strict=True))

    def in_base_unit(self, unit: str) -> Self:
        """From numbers that are in this unit."""
        return type(self)(self.t, to_base(self.numbers, unit), self.words)

    def then(self, later: Self) -> Self:
        """This log up to where a later one takes over."""
        kept = self[: np.searchsorted(self.t, later.t[0])]
        return type(self)(*map(np.concatenate, zip(*map(msgspec.structs.astuple, (kept, later)), strict=True)))

    def since(self, start: float) -> Self:
        """From the state that held at `start`."""
        return self[max(int(np.searchsorted(self.t, start, "right")) - 1, 0) :]


def _untie(rows: list[tuple[float, StateValue]]) -> Iterator[tuple[float, StateValue]]:
    """Times rounded to seconds make `on` and `off` tie. In either order, that was a pulse from the state before."""
    held: StateValue = None
    for time, tied in groupby(rows, itemgetter(0)):
        values = dict.fromkeys(value for _, value in tied)
        for place, value in enumerate(sorted(values, key=partial(eq, held))):
            yield time + place * 1e-5, value
        held = value
