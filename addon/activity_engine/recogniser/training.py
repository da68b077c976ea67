"""Learns a room from its answers."""

from collections.abc import Sequence

import numpy as np

from ..answers import NOTHING, Label
from ..features import MEMORY, VISIT_GAP, Observer
from .ensemble import Ensemble
from .examples import UNKNOWN, Examples
from .familiarity import Familiarity
from .fitting import fit_experts
from .model import Recogniser, RoomModel
from .validation import validate

CV = True


def learn_room(observer: Observer, labels: Sequence[Label]) -> RoomModel:
    examples = Examples(observer, labels)
    if not examples.usable.any():
        return RoomModel(observer.layout)
    scales, inputs = examples.scaled()
    experts = fit_experts(inputs, examples.activity_targets(examples.usable))
    weights, reliability = validate(examples, inputs) if CV else ({}, {})
    for key, expert in experts.items():
        expert.weight *= weights.get(key, 1.0)
    answered = examples.answer != UNKNOWN
    familiar = [
        Familiarity.of(s, inputs[answered], examples.answer[answered]) for s in observer.layout.modalities
    ]
    recogniser = Recogniser(
        scales,
        Ensemble(examples.zones, list(fit_experts(inputs, examples.zone_targets()).values())),
        Ensemble(examples.activities, list(experts.values())),
        _repertoire(examples),
        _patience(examples, observer),
        [one for one in familiar if one],
    )
    return RoomModel(observer.layout, recogniser, reliability)


def _repertoire(examples: Examples) -> np.ndarray:
    zone, activity = examples.said(examples.zones, "zone"), examples.said(examples.activities, "activity")
    placed = (zone != UNKNOWN) & (activity != UNKNOWN)
    counts = np.zeros((len(examples.zones), len(examples.activities)), np.float32)
    np.add.at(counts, (zone[placed], activity[placed]), 1)
    expected = counts.sum(axis=1, keepdims=True) * counts.sum(axis=0) / max(placed.sum(), 1)
    return np.asarray((counts + 1) / (expected + 1), np.float32)


def _patience(examples: Examples, observer: Observer) -> np.ndarray:
    """A little longer than the activity has been seen to last with no sign. Past a visit's end it takes two answers."""
    least, most = (10.0, VISIT_GAP) if observer.layout.is_fast else (120.0, MEMORY)
    longest = np.zeros(len(examples.labels) + 1)
    np.maximum.at(longest, examples.answer, np.minimum(examples.quiet, MEMORY))
    said = examples.said(examples.activities, "activity")
    patience = []
    for index, name in enumerate(examples.activities):
        *_, second, first = np.sort([0, 0, *longest[:-1][said == index]])
        patience.append(0 if name == NOTHING else 1.5 * max(second, min(first, VISIT_GAP / 1.5)))
    return np.clip(patience, least, most - 1)
