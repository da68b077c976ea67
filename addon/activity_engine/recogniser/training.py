"""Learns a room from its answers."""

from collections.abc import Sequence

import numpy as np

from ..answers import Label, spans_of
from ..features import MEMORY, VISIT_GAP, Observer
from ..moments import PAUSE, Candidates, find_candidates
from .ensemble import Ensemble, Inputs, Scale
from .examples import UNKNOWN, Examples
from .familiarity import Familiarity
from .fitting import fit_experts
from .model import Recogniser, RoomModel
from .validation import validate

_LEAST_FAST_PATIENCE = 8.0
_SPARE_PATIENCE = 1.5
_LEAST_PROOF, _MOST_PROOF = 0.1, 1.0
_CALM = 0.009  # The restlessness of a room whose activities last about half a minute.


def learn_room(observer: Observer, labels: Sequence[Label], candidates: Candidates | None = None) -> RoomModel:
    """`candidates` are the room's, if they are at hand."""
    candidates = candidates or find_candidates(observer, spans_of(labels))
    examples = Examples(observer, labels, candidates)
    unusable = int(np.count_nonzero(~examples.usable))
    if not examples.usable.any():
        return RoomModel(observer.layout, unusable_answers=unusable)
    blocks = observer.features(examples.ticks)
    scales = {source: Scale.of(block) for source, block in blocks.items()}
    inputs = Inputs.of(blocks, scales)
    zone_experts = fit_experts(inputs, examples.direct_targets(examples.zones.said))
    targets = examples.activity_targets(examples.usable)
    experts = fit_experts(inputs, targets)
    factors, reliability, marks = validate(examples, inputs, targets)
    for key, expert in experts.items():
        expert.weight *= factors.get(key, 1.0)
    recogniser = Recogniser(
        scales,
        Ensemble(examples.zones.ids, list(zone_experts.values())),
        Ensemble(examples.activities.ids, list(experts.values())),
        _repertoire(examples),
        examples.companions(),
        _patience(examples, observer),
        _proof(candidates) if observer.layout.is_fast else _MOST_PROOF,
        Familiarity.of(observer, examples, inputs),
    )
    return RoomModel(observer.layout, recogniser, reliability, unusable, marks)


def _repertoire(examples: Examples) -> np.ndarray:
    zones, activities = examples.zones, examples.activities
    placed = zones.said != UNKNOWN
    counts = np.zeros((len(zones.ids), len(activities.ids)), np.float32)
    np.add.at(counts, (zones.said[placed], activities.said[placed]), 1)
    expected = counts.sum(axis=1, keepdims=True) * counts.sum(axis=0) / max(placed.sum(), 1)
    return np.asarray((counts + 1) / (expected + 1), np.float32)


def _proof(candidates: Candidates) -> float:
    """The more a room changes from one clip to the next, the briefer its activities, and the more a wait costs."""
    return max(_LEAST_PROOF, _MOST_PROOF * (_CALM / max(candidates.restlessness, _CALM)) ** 2)


def _patience(examples: Examples, observer: Observer) -> np.ndarray:
    """A little longer than each activity has been seen to last with no sign.

    Ordinary sensors can miss a resting person altogether, so with those it is as long as it has lasted at all.
    A wrong answer about an empty room must not haunt it, so a long patience takes two answers.
    """
    least, most = (_LEAST_FAST_PATIENCE, VISIT_GAP) if observer.layout.is_fast else (PAUSE, MEMORY)
    answered = examples.answered
    longest = np.zeros(len(examples.usable))
    np.maximum.at(longest, examples.answer[answered], observer.quiet(examples.ticks[answered]))
    if not observer.layout.is_fast:
        longest = np.maximum(longest, [label.end - label.start for label in examples.labels])
    patience = np.zeros(len(examples.activities.ids))
    for index in range(1, len(patience)):
        *_, second, first = np.sort([0, *longest[examples.activities.said == index]])
        patience[index] = max(_SPARE_PATIENCE * second, min(first, 2 * least))
    return patience.clip(least, most - 1)
