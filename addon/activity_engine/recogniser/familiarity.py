"""Whether a moment is like any that an answer describes."""

from typing import Self

import msgspec
import numpy as np

from .ensemble import Inputs

_MOST_KEPT = 300
_FEWEST_ANSWERS = 2
_MARGIN = 2.0


class Familiarity(msgspec.Struct, eq=False):
    """A source's answered moments, and how far from the nearest a moment may lie."""

    source: str
    known: np.ndarray
    limit: float

    @classmethod
    def of(cls, source: str, inputs: Inputs, answer: np.ndarray) -> Self | None:
        """The limit comes from how far each answer lies from all the others."""
        rows = np.random.default_rng(0).permutation(np.flatnonzero(inputs.present[source]))[:_MOST_KEPT]
        if len(set(answer[rows])) < _FEWEST_ANSWERS:
            return None
        known = inputs.scaled[source][rows]
        apart = np.where(answer[rows, None] == answer[rows], np.inf, _distances(known, known)).min(axis=1)
        return cls(source, known, _MARGIN * float(np.quantile(apart, 0.9)) + 0.01)


def strangeness(sources: list[Familiarity], inputs: Inputs) -> np.ndarray:
    """Above one where a moment is unfamiliar, on average over the sources that are there."""
    total, count = np.zeros(len(inputs)), np.zeros(len(inputs))
    for one in sources:
        present = inputs.present[one.source]
        total += present * _distances(inputs.scaled[one.source], one.known).min(axis=1) / one.limit
        count += present
    return total / np.maximum(count, 1)


def _distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    squares = (rows**2).sum(axis=1)[:, None] + np.einsum("ij,ij->i", others, others)
    return np.asarray((squares - 2 * rows @ others.T) / rows.shape[1])
