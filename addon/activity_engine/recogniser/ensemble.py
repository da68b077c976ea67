"""Classifiers of single sensors and of all together, and their soft vote."""

from collections.abc import Sequence
from functools import cached_property, reduce
from operator import and_
from typing import Self

import msgspec
import numpy as np

from ..features import Blocks
from ..moments.embedding import centre_and_spread
from .classifiers import Classifier, Forest, Linear

_BATCH = 128  # Rows whose walk through the trees fits in the processor's cache.


class Scale(msgspec.Struct, eq=False):
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, block: np.ndarray) -> Self:
        centre, spread = centre_and_spread(block)
        return cls(centre, spread + 0.01)


class Inputs:
    """Features on a common scale, with gaps at the mean, and the ticks at which each source is there."""

    def __init__(self, scaled: Blocks, present: Blocks) -> None:
        self.scaled, self.present = scaled, present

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

    @cached_property
    def whole(self) -> np.ndarray:
        return np.ascontiguousarray(self.table(list(self.scaled)))

    def columns(self, sources: Sequence[str]) -> np.ndarray:
        """Where the table of these sources lies in the whole."""
        owners = [*(source for source, x in self.scaled.items() for _ in range(x.shape[1])), *self.scaled]
        own = [np.flatnonzero(np.array(owners) == source) for source in sources]
        return np.concatenate([*(one[:-1] for one in own), *(one[-1:] for one in own)])


class Expert(msgspec.Struct, eq=False):
    """A classifier of some sources. It abstains without those it `needs`, and on classes it never saw."""

    sources: list[str]
    needs: list[str]
    classes: np.ndarray
    classifier: Classifier
    weight: float = 1.0

    def vote(self, inputs: Inputs, class_count: int) -> np.ndarray:
        votes = np.zeros((len(inputs), class_count), np.float32)
        rows = inputs.have(self.needs).nonzero()[0]
        votes[rows[:, None], self.classes] = self.classifier.probabilities(inputs.table(self.sources)[rows])
        return votes


class _Jury:
    """Experts stacked by kind, to vote at once on the whole table of inputs like these."""

    def __init__(self, experts: list[Expert], class_count: int, inputs: Inputs) -> None:
        shape = inputs.whole.shape[1], class_count
        experts = sorted(experts, key=lambda one: isinstance(one.classifier, Linear))
        placed = [one.classifier.placed(inputs.columns(one.sources), one.classes, shape) for one in experts]
        forests, lines = [x for x in placed if isinstance(x, Forest)], [x for x in placed if isinstance(x, Linear)]
        self._stacks: list[Classifier] = (
            [Forest.stack(forests), Linear.stack(lines)] if forests else [Linear.stack(lines)]
        )
        self._needs = np.array([[source in one.needs for source in inputs.scaled] for one in experts])
        self._weights = np.array([[one.weight] for one in experts], np.float32)

    def votes(self, table: np.ndarray) -> np.ndarray:
        abstains = self._needs @ (table[:, -self._needs.shape[1] :] == 0).T
        shares = np.concatenate([stack.probabilities(table) for stack in self._stacks])
        return np.asarray((shares * (self._weights * ~abstains)[..., None]).sum(axis=0))


class Ensemble(msgspec.Struct, eq=False, dict=True):
    classes: list[str]
    experts: list[Expert]

    def probabilities(self, inputs: Inputs) -> np.ndarray:
        """A row per tick; all zero where every expert abstains."""
        votes, sources = np.zeros((len(inputs), len(self.classes)), np.float32), tuple(inputs.scaled)
        for first in range(0, len(votes), _BATCH) if self.experts else ():
            if sources not in self._juries:
                self._juries[sources] = _Jury(self.experts, len(self.classes), inputs)
            votes[first : first + _BATCH] = self._juries[sources].votes(inputs.whole[first : first + _BATCH])
        return normalised(votes)

    @cached_property
    def _juries(self) -> dict[tuple[str, ...], _Jury]:
        return {}


def normalised(votes: np.ndarray) -> np.ndarray:
    return np.asarray(votes / np.maximum(votes.sum(axis=-1, keepdims=True), 1e-9))
