"""The ticks that a room's classifiers learn from: answered, inferred from answers, or plainly empty."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..answers import NOTHING, Label, spans_of, spread
from ..features import MEMORY, VISIT_GAP, WINDOW, Observer, Spans
from ..moments import find_candidates
from .ensemble import Inputs, Scale

_ANSWERED_TICKS = 4000
_MOST_PER_ANSWER = 24
_INFERRED_TICKS = 4000
_EMPTY_TICKS = 1500
_FEWEST_VISITS = 10
UNKNOWN = -1
P = dict(inf=1.0, empty=1.0, power=0.5, far=1.0, lead=0.0, fastinf=1.0, gamma=0.5, boost=2.5, ans=1, mass=3.0)


@dataclass(frozen=True)
class Targets:
    """For each tick, the index of its class, or `UNKNOWN`, and how much it counts."""

    classes: np.ndarray
    weights: np.ndarray


class Examples:
    """Features are computed once. Targets come from any subset of the answers, so that some can be held out."""

    def __init__(self, observer: Observer, labels: Sequence[Label]) -> None:
        self._observer, self._random = observer, np.random.default_rng(0)
        self._signs = observer.signs()
        self._fast = observer.layout.is_fast
        self.labels = [label for label in labels if label.activity]
        self._candidates = find_candidates(observer, spans_of(self.labels))
        start, end = np.array([(label.start, label.end) for label in self.labels]).reshape(-1, 2).T
        lead = np.minimum(P["lead"], (end - start) / 4)
        answered, answer = self._sample(
            start + lead, end, min(_MOST_PER_ANSWER, _ANSWERED_TICKS // max(len(start), 1))
        )
        inferred, candidate = self._sample_candidates()
        empty = self._sample_empty()
        ticks = np.concatenate([answered, inferred, empty])
        heard = observer.silence(ticks) <= WINDOW
        self.ticks = ticks[heard]
        self.answer = np.concatenate([answer, np.full(len(inferred) + len(empty), UNKNOWN)])[heard]
        self._candidate = np.concatenate(
            [np.full(len(answer), UNKNOWN), candidate, np.full(len(empty), UNKNOWN)]
        )[heard]
        order = np.argsort(self.ticks, kind="stable")
        t = self.ticks[order]
        self._seconds = np.empty(len(t))
        self._seconds[order] = np.gradient(t).clip(2.5, 1800) if len(t) > 1 else 1
        self.quiet = self._signs.since(self.ticks)
        self.blocks = observer.features(self.ticks)
        self.usable = np.isin(np.arange(len(self.labels)), self.answer)
        usable = [label for label, usable in zip(self.labels, self.usable, strict=True) if usable]
        self.activities = _in_order([NOTHING, *(label.activity for label in usable)])
        self.zones = _in_order([label.zone for label in usable])

    def scaled(self) -> tuple[dict[str, Scale], Inputs]:
        scales = {source: Scale.of(block) for source, block in self.blocks.items()}
        return scales, Inputs.of(self.blocks, scales)

    def said(self, names: list[str], field: str) -> np.ndarray:
        """For each answer, the index among `names` of its zone or activity."""
        said = [getattr(label, field) for label in self.labels]
        return np.array([names.index(name) if name in names else UNKNOWN for name in said], int)

    def zone_targets(self) -> Targets:
        classes = np.append(self.said(self.zones, "zone"), UNKNOWN)[self.answer]
        return Targets(classes, _share_each(self.answer))

    def activity_targets(self, taught: np.ndarray) -> Targets:
        """From the answers marked in `taught`."""
        said = np.where(taught, self.said(self.activities, "activity"), UNKNOWN)
        classes, weights = np.append(said, UNKNOWN)[self.answer], _share_each(self.answer)
        labels = [label for label, activity in zip(self.labels, said, strict=True) if activity != UNKNOWN]
        verdicts = spread(self._candidates, labels)
        if (inferred := self._candidate != UNKNOWN).any():
            if verdicts.activities:
                names = np.array([self.activities.index(name) for name in verdicts.activities])
                rows = self._candidate[inferred]
                classes[inferred] = names[verdicts.shares.argmax(axis=1)][rows]
                trust = (1 - verdicts.doubt) * np.exp(-verdicts.distance / P["far"])
                weights[inferred] = (
                    trust[rows] * len(labels) / inferred.sum() * (P["fastinf"] if self._fast else P["inf"])
                )
        empty = (self._candidate == UNKNOWN) & (self.answer == UNKNOWN)
        classes[empty] = self.activities.index(NOTHING)
        weights[empty] = P["empty"] * len(labels) / _EMPTY_TICKS
        if not self._fast:
            trust = np.ones(len(self.ticks))
            if inferred.any():
                trust[inferred] = ((1 - verdicts.doubt) * np.exp(-verdicts.distance / P["far"]))[rows] * P["inf"]
            weights = trust * self._seconds ** P["gamma"] * np.where(classes > 0, P["boost"], 1) * np.where(self.answer != UNKNOWN, P["ans"], 1)
            weights *= P["mass"] * len(labels) / weights[classes > 0].sum() if (classes > 0).any() else 1
        return Targets(np.where(weights > 0, classes, UNKNOWN), weights)

    def visits(self) -> np.ndarray:
        """The visit of each tick. Where answers fall in few visits, contiguous blocks of answers stand in."""
        starts = np.array([label.start for label in self.labels])
        visit_starts = self._observer.signs(gap=VISIT_GAP).start
        if len(np.unique(np.searchsorted(visit_starts, starts[self.usable], "right"))) < _FEWEST_VISITS:
            blocks = np.array_split(np.sort(starts[self.usable]), _FEWEST_VISITS)
            visit_starts = np.array([block[0] for block in blocks if len(block)])
        # An answer stays whole, in the visit in which it began.
        return np.searchsorted(
            visit_starts, np.where(self.answer == UNKNOWN, self.ticks, starts[self.answer]), "right"
        )

    def _sample(
        self, start: np.ndarray, end: np.ndarray, most: np.ndarray | int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Ticks spread evenly over each span, and the span of each."""
        step = self._observer.layout.step
        counts = np.minimum(np.ceil((end - start) / step), np.maximum(most, 1)).astype(int).clip(1)
        owner = np.repeat(np.arange(len(start)), counts)
        place = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner] + self._random.random(len(owner))
        return np.ceil((start[owner] + place / counts[owner] * (end - start)[owner]) / step) * step, owner

    def _sample_candidates(self) -> tuple[np.ndarray, np.ndarray]:
        start, end = self._candidates.start, self._candidates.end
        worth = np.minimum(end - start, 3600) ** P["power"]
        wanted = np.floor(_INFERRED_TICKS * worth / max(worth.sum(), 1) + self._random.random(len(start)))
        chosen = np.flatnonzero(wanted)
        ticks, owner = self._sample(
            np.maximum(start, end - WINDOW / 2)[chosen] if self._fast else start[chosen],
            end[chosen],
            wanted[chosen],
        )
        unanswered = spans_of(self.labels).since(ticks) > 0
        return ticks[unanswered], chosen[owner][unanswered]

    def _sample_empty(self) -> np.ndarray:
        """Hindsight shows when people had left: the time after a sign that is in no answer and no candidate."""
        candidates, step = self._candidates, self._observer.layout.step
        busy = Spans.union(
            [
                self._observer.signs(gap=30 if self._fast else 120),
                spans_of(self.labels),
                Spans.merged(candidates.start, candidates.end),
            ]
        )
        start, end = busy.end, np.minimum(np.append(busy.start[1:], np.inf), self._observer.history.end)
        start, length = start[end > start + step], (end - start)[end > start + step]
        if not len(start):
            return start
        gap = self._random.integers(len(start), size=_EMPTY_TICKS)
        # The first moments after a sign are the hardest to judge, so they are sampled most densely.
        delay = step * (
            np.minimum(length[gap], VISIT_GAP if self._fast else MEMORY) / step
        ) ** self._random.random(len(gap))
        return np.unique(np.floor((start[gap] + delay) / step) * step)


def _share_each(owner: np.ndarray) -> np.ndarray:
    """Weights that add up to one for each owner."""
    _, index, counts = np.unique(owner, return_inverse=True, return_counts=True)
    return np.asarray(1 / counts[index])


def _in_order(names: Sequence[str | None]) -> list[str]:
    """In order of first mention, so that nothing learned depends on how random ids happen to sort."""
    return [name for name in dict.fromkeys(names) if name]
