"""Fits experts with scikit-learn and imbalanced-learn, and keeps only their arrays."""

from typing import Any

import numpy as np
from imblearn.under_sampling import RandomUnderSampler
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from ..features import CONTEXT
from .classifiers import Classifier, Forest, Linear
from .ensemble import Expert, Inputs
from .examples import UNKNOWN, Targets

_MOST_PER_CLASS = 1200
P = dict(bal=0.2, trees=32, C=1.0, leaf=3, depth=14, wl=1.0, wf=1.0, joint=1.0, mf="sqrt")


def fit_experts(inputs: Inputs, targets: Targets) -> dict[tuple[str, str], Expert]:
    """A forest and a linear model for each sensor, and for all of them together."""
    sensors = [source for source in inputs.scaled if source != CONTEXT]
    panels = {source: [source] for source in sensors}
    if len(inputs.scaled) > 1:
        panels["/all"] = list(inputs.scaled)
    experts = {}
    for name, sources in panels.items():
        known = targets.classes != UNKNOWN
        # A source that comes and goes tells something by its absence. One that was always there is needed.
        needs = [
            s for s in sources if len(sources) == 1 or known.any() and inputs.present[s][known].mean() > 0.9
        ]
        if not len(rows := np.flatnonzero(known & inputs.have(needs))):
            continue
        classes, y = np.unique(targets.classes[rows], return_inverse=True)
        x, y, weights = _balanced(inputs.table(sources)[rows], y, targets.weights[rows])
        for kind, fit in {"forest": _forest, "linear": _linear}.items():
            classifier = fit(x, y, weights) if len(classes) > 1 else _certain(x)
            weight = P["w" + kind[0]] * (P["joint"] * len(sensors) if len(sources) > 1 else 1)
            if weight:
                experts[name, kind] = Expert(sources, needs, classes, classifier, weight)
    return experts


def _balanced(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Common classes are thinned and rare ones weighted up: only partway, as a rare class may be a wrong answer."""
    mass = np.bincount(y, weights)
    if len(mass) > 1:
        sizes = dict(enumerate(np.minimum(np.bincount(y), _MOST_PER_CLASS).tolist()))
        sampler = RandomUnderSampler(sampling_strategy=sizes, random_state=0)
        x, y = sampler.fit_resample(x, y)
        weights = weights[sampler.sample_indices_]
    wanted = mass ** (1 - P["bal"])
    return x, y, weights * (wanted * mass.sum() / wanted.sum() / np.bincount(y, weights))[y]


def _certain(x: np.ndarray) -> Classifier:
    return Linear(np.zeros((x.shape[1], 1), np.float32), np.zeros(1, np.float32))


def _linear(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Classifier:
    model = LogisticRegression(C=P["C"] * 30 / x.shape[1], tol=1e-3, max_iter=300).fit(x, y, weights)
    slopes, bias = model.coef_.T, model.intercept_
    if len(bias) == 1:
        slopes, bias = np.hstack([0 * slopes, slopes]), np.append(0, bias)
    return Linear(slopes.astype(np.float32), bias.astype(np.float32))


def _forest(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Classifier:
    model = ExtraTreesClassifier(
        P["trees"], max_depth=P["depth"], min_samples_leaf=P["leaf"], max_features=P["mf"], random_state=0
    )
    return flatten(model.fit(x, y, weights))


def flatten(model: Any) -> Forest:
    trees = [estimator.tree_ for estimator in model.estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])

    def joined(field: str) -> np.ndarray:
        return np.concatenate([getattr(tree, field) for tree in trees])

    children = np.column_stack([joined("children_left"), joined("children_right")])
    children = np.where(
        children < 0, np.arange(len(children))[:, None], children + np.repeat(roots, sizes)[:, None]
    )
    return Forest(
        roots,
        joined("feature").clip(0),
        joined("threshold").astype(np.float32),
        children.ravel(),
        joined("value")[:, 0].astype(np.float32),
        max(tree.max_depth for tree in trees),
    )
