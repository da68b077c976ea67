"""The ticks that a room's classifiers learn from: answered, inferred from answers, or plainly empty."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from ..answers import NOTHING, Label, spans_of, spread
from ..features import WINDOW, Observer
from ..moments import Candidates
from .folds import answered_visits, deal
from .sampling import Sampler

UNKNOWN = -1

_INFERRED_WEIGHT, _EMPTY_WEIGHT = 3.0, 0.3  # All such ticks together, beside all answers.
_FEWEST_VISITS, _BLOCKS = 10, 30
_TOGETHER = 0.75  # Of the shorter answer. Less is only an untidy boundary.


@dataclass(frozen=True)
class Targets:
    """For each tick, the index of its class, or `UNKNOWN`, and how much it counts."""

    classes: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class Names:
    """Zones or activities, and the index among them that each answer gave."""

    ids: list[str]
    said: np.ndarray

    @classmethod
    def of(cls, said: Iterable[str | None], usable: np.ndarray, first: Sequence[str] = ()) -> "Names":
        # In order of first mention, so that nothing learned depends on how random ids happen to sort.
        said = [id if counts else None for id, counts in zip(said, usable, strict=True)]
        ids = [id for id in dict.fromkeys([*first, *said]) if id]
        return cls(ids, np.array([ids.index(id) if id else UNKNOWN for id in said], int))


class Examples:
    """Ticks are chosen once. Their targets can come from any part of the answers, so that some can be held out."""

    def __init__(self, observer: Observer, labels: Sequence[Label], candidates: Candidates) -> None:
        self._observer, self._candidates = observer, candidates
        self.labels = [label for label in labels if label.activity]
        self._start, self._end = np.array([(label.start, label.end) for label in self.labels]).reshape(-1, 2).T
        spans, sampler = spans_of(self.labels), Sampler(observer)
        answered, answer, weight = self._shared(*sampler.answered(self._start, self._end))
        inferred, candidate = sampler.inferred(candidates, spans)
        empty = sampler.empty(candidates, spans)
        ticks = np.concatenate([answered, inferred, empty])
        heard = (observer.silence(ticks) <= WINDOW) & (ticks <= observer.history.end + observer.layout.step)
        self.ticks = ticks[heard]
        self.answer = np.pad(answer, (0, len(inferred) + len(empty)), constant_values=UNKNOWN)[heard]
        self._weight = np.pad(weight, (0, len(inferred) + len(empty)))[heard]
        self._candidate = np.pad(candidate, (len(answered), len(empty)), constant_values=UNKNOWN)[heard]
        self.usable = np.isin(np.arange(len(self.labels)), self.answer)
        self.activities = Names.of((label.activity for label in self.labels), self.usable, [NOTHING])
        self.zones = Names.of((label.zone for label in self.labels), self.usable)

    @property
    def answered(self) -> np.ndarray:
        return np.asarray(self.answer != UNKNOWN)

    @property
    def empty(self) -> np.ndarray:
        return np.asarray((self.answer == UNKNOWN) & (self._candidate == UNKNOWN))

    def direct_targets(self, said: np.ndarray) -> Targets:
        """Only what answers say themselves. Each answer weighs one, however long."""
        return Targets(np.append(said, UNKNOWN)[self.answer], self._weight.copy())

    def activity_targets(self, taught: np.ndarray) -> Targets:
        """What the answers marked in `taught` say, what follows from them, and when the room was empty."""
        direct = self.direct_targets(np.where(taught, self.activities.said, UNKNOWN))
        classes, weights = direct.classes, direct.weights
        verdicts = spread(self._candidates, [self.labels[index] for index in np.flatnonzero(taught)])
        winners = np.array([self.activities.ids.index(id) for id in verdicts.activities])[
            verdicts.shares.argmax(axis=1)
        ]
        trust = (1 - verdicts.doubt) * np.exp(-verdicts.distance)
        inferred = self._candidate != UNKNOWN
        classes[inferred] = winners[self._candidate[inferred]]
        weights[inferred] = trust[self._candidate[inferred]] * _INFERRED_WEIGHT * taught.sum() / max(inferred.sum(), 1)
        empty = self.empty
        classes[empty] = self.activities.ids.index(NOTHING)
        weights[empty] = _EMPTY_WEIGHT * taught.sum() / max(empty.sum(), 1)
        return Targets(np.where(weights > 1e-9, classes, UNKNOWN), weights)

    def companions(self) -> list[list[int]]:
        """For each activity, the others that were named for the same time."""
        pairs = {(self.activities.said[one], self.activities.said[other]) for one, other in self._together}
        indices = range(len(self.activities.ids))
        return [[other for other in indices if (one, other) in pairs] for one in indices]

    def folds(self, count: int) -> np.ndarray:
        """The fold of each tick: that of the last answered visit. An answer stays whole."""
        labels = list(compress(self.labels, self.usable))
        visits = answered_visits(self._observer, labels, _FEWEST_VISITS, _BLOCKS)
        visit = visits.count(np.where(self.answered, self._start[self.answer], self.ticks)) - 1
        return np.asarray(deal(visits, labels, count)[visit])

    def _shared(self, ticks: np.ndarray, answer: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Ticks, answers and weights, with each tick repeated for whatever else was going on, so that they tie."""
        rows, answers = [np.arange(len(ticks))], [answer]
        for one, other in self._together:
            rows.append(np.flatnonzero((answer == one) & (ticks >= self._start[other]) & (ticks <= self._end[other])))
            answers.append(np.full(len(rows[-1]), other))
        row = np.concatenate(rows)
        return ticks[row], np.concatenate(answers), 1 / np.bincount(answer)[answer[row]]

    @cached_property
    def _together(self) -> list[tuple[int, int]]:
        """Pairs of answers that name different activities for the same time."""
        start, end, names = self._start, self._end, np.array([label.activity for label in self.labels])
        doing, pairs = names != NOTHING, []
        for one in np.flatnonzero(doing).tolist():
            overlap = np.minimum(end, end[one]) - np.maximum(start, start[one])
            shared = overlap > _TOGETHER * np.minimum(end - start, end[one] - start[one])
            pairs += [(one, other) for other in np.flatnonzero(shared & doing & (names != names[one])).tolist()]
        return pairs
