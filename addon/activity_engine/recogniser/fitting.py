"""Fits experts with scikit-learn and imbalanced-learn, and keeps only their arrays."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from imblearn.under_sampling import RandomUnderSampler
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from ..features import CONTEXT, ELSEWHERE
from .classifiers import Classifier, Forest, Linear
from .ensemble import Expert, Inputs
from .examples import UNKNOWN, Targets

ExpertKey = tuple[tuple[str, ...], str]

_TREES, _MOST_PER_CLASS = 32, 400
_BALANCE = 0.9  # Short of full balance, as a rare class may be a wrong answer.
_ALWAYS = 0.9


def fit_experts(inputs: Inputs, targets: Targets, effort: float = 1.0) -> dict[ExpertKey, Expert]:
    """A forest and a linear model for each sensor, for all of the room's together, and with the other rooms too.

    With less `effort` there are fewer trees, and fewer examples.
    """
    trees, most = round(effort * _TREES), round(effort * _MOST_PER_CLASS)
    fits: dict[str, Callable[..., Classifier]] = {"forest": partial(_forest, trees), "linear": _linear}
    known, experts = targets.classes != UNKNOWN, {}
    for sources, weight in _panels(list(inputs.scaled)) if known.any() else ():
        # A source that comes and goes tells something by its absence. One that was always there is needed.
        needs = [source for source in sources if len(sources) == 1 or inputs.present[source][known].mean() > _ALWAYS]
        if len(rows := np.flatnonzero(known & inputs.have(needs))):
            classes, y = np.unique(targets.classes[rows], return_inverse=True)
            kept, weights = _balanced(y, targets.weights[rows], most)
            x, y = inputs[rows[kept]].table(sources), y[kept]
            for kind, fit in fits.items():
                classifier = fit(x, y, weights) if len(classes) > 1 else _certain(x)
                experts[tuple(sources), kind] = Expert(sources, needs, classes, classifier, weight)
    return experts


def _panels(sources: list[str]) -> Iterator[tuple[list[str], float]]:
    sensors = [source for source in sources if source not in (CONTEXT, ELSEWHERE)]
    for sensor in sensors:
        yield [sensor], 1.0
    if len(here := [source for source in sources if source != ELSEWHERE]) > 1:
        yield here, float(len(sensors))
    if ELSEWHERE in sources:
        yield sources, 2.0 * len(sensors)


def _balanced(y: np.ndarray, weights: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows to keep, and their weights: common classes are thinned, and rare ones weighted up."""
    rows, mass = np.arange(len(y)), np.bincount(y, weights)
    if len(mass) > 1:
        sizes = dict(enumerate(np.minimum(np.bincount(y), most).tolist()))
        sampler = RandomUnderSampler(sampling_strategy=sizes, random_state=0)
        rows = sampler.fit_resample(rows[:, None], y)[0][:, 0]
    y, weights, wanted = y[rows], weights[rows], mass ** (1 - _BALANCE)
    return rows, weights * (wanted * mass.sum() / wanted.sum() / np.bincount(y, weights))[y]


def _certain(x: np.ndarray) -> Classifier:
    return Linear(np.zeros((x.shape[1], 1), np.float32), np.zeros(1, np.float32))


def _linear(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Classifier:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Close is good enough.
        model = LogisticRegression(C=30 / x.shape[1], tol=1e-3).fit(x, y, weights)
    slopes, bias = model.coef_.T, model.intercept_
    if len(bias) == 1:
        slopes, bias = np.hstack([0 * slopes, slopes]), np.hstack([0 * bias, bias])
    return Linear(slopes.astype(np.float32), bias.astype(np.float32))


def _forest(trees: int, x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Classifier:
    model = ExtraTreesClassifier(trees, max_depth=12, min_samples_leaf=3, random_state=0)
    return flatten(model.fit(x, y, weights))


def flatten(model: Any) -> Forest:
    trees = [estimator.tree_ for estimator in model.estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])

    def joined(field: str) -> np.ndarray:
        return np.concatenate([getattr(tree, field) for tree in trees])

    children = np.column_stack([joined("children_left"), joined("children_right")])
    itself = np.arange(len(children))[:, None]
    return Forest(
        roots,
        joined("feature").clip(0),
        joined("threshold").astype(np.float32),
        np.where(children < 0, itself, children + np.repeat(roots, sizes)[:, None]).ravel(),
        joined("value")[:, 0].astype(np.float32),
        max(tree.max_depth for tree in trees),
    )
