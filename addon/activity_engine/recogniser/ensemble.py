"""Classifiers of single sensors and of all together, and their soft vote."""

from collections.abc import Sequence
from functools import reduce
from operator import and_
from typing import Self

import msgspec
import numpy as np

from ..features import Blocks
from .classifiers import Classifier


class Scale(msgspec.Struct, eq=False):
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, block: np.ndarray) -> Self:
        values = np.ma.masked_invalid(block)
        spread = values.std(axis=0).filled(0)
        return cls(values.mean(axis=0).filled(0).astype(np.float32), (spread + 0.01).astype(np.float32))


class Inputs:
    """Features on a common scale, with gaps at the mean, and the ticks at which each source is there."""

    def __init__(self, scaled: Blocks, present: Blocks) -> None:
        self.scaled, self.present = scaled, present
        self._views: dict[tuple[tuple[str, ...], ...], tuple[np.ndarray, np.ndarray]] = {}

    @classmethod
    def of(cls, blocks: Blocks, scales: dict[str, Scale]) -> Self:
        scaled = {source: (blocks[source] - scale.centre) / scale.spread for source, scale in scales.items()}
        return cls(
            {source: np.where(np.isnan(x), 0, x.clip(-6, 6)) for source, x in scaled.items()},
            {source: ~np.isnan(blocks[source][:, 0]) for source in scales},
        )

    def __len__(self) -> int:
        return len(next(iter(self.present.values())))

    def __getitem__(self, rows: np.ndarray) -> Self:
        scaled, present = ({source: x[rows] for source, x in part.items()} for part in (self.scaled, self.present))
        return type(self)(scaled, present)

    def table(self, sources: Sequence[str]) -> np.ndarray:
        columns = [*(self.scaled[s] for s in sources), *(self.present[s][:, None] for s in sources)]
        return np.concatenate(columns, axis=1)

    def have(self, sources: Sequence[str]) -> np.ndarray:
        return reduce(and_, (self.present[source] for source in sources), np.ones(len(self), bool))

    def view(self, sources: Sequence[str], needs: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The rows that have what is needed, and their table. Several experts share each."""
        if (key := (tuple(sources), tuple(needs))) not in self._views:
            rows = self.have(needs).nonzero()[0]
            self._views[key] = rows, self.table(sources).take(rows, axis=0)
        return self._views[key]


class Expert(msgspec.Struct, eq=False):
    """A classifier of some sources. It abstains without those it `needs`, and on classes it never saw."""

    sources: list[str]
    needs: list[str]
    classes: np.ndarray
    classifier: Classifier
    weight: float = 1.0

    def vote(self, inputs: Inputs, class_count: int) -> np.ndarray:
        votes = np.zeros((len(inputs), class_count), np.float32)
        rows, table = inputs.view(self.sources, self.needs)
        if len(rows):
            votes[rows[:, None], self.classes] = self.classifier.probabilities(table)
        return votes


class Ensemble(msgspec.Struct, eq=False):
    classes: list[str]
    experts: list[Expert]

    def probabilities(self, inputs: Inputs) -> np.ndarray:
        """A row per tick; all zero where every expert abstains."""
        votes = np.zeros((len(inputs), len(self.classes)), np.float32)
        for expert in self.experts:
            votes += expert.weight * expert.vote(inputs, len(self.classes))
        return normalised(votes)


def normalised(votes: np.ndarray) -> np.ndarray:
    return np.asarray(votes / np.maximum(votes.sum(axis=-1, keepdims=True), 1e-9))
