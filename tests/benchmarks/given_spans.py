"""The parallel-activities paper's protocol: name each given span, with both residents' events mixed, in three folds.

python -m tests.benchmarks.given_spans ../shared
"""

import re
import sys
import warnings
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold

from activity_engine.features import Observer, survey
from activity_engine.moments.stretches import describe_stretches
from activity_engine.recogniser.ensemble import Ensemble, Inputs, Scale
from activity_engine.recogniser.examples import Targets
from activity_engine.recogniser.fitting import fit_experts
from tests.benchmarks.casas import read_kyoto7, read_untimed

INSTANT = 0.01
STEPS = np.array([INSTANT, 5, 30, 120, 600, 1800, 7200])
SHUFFLES = 5


def describe(history, instances):
    """Each room's own description of the span, and how much changed there in widening bins around both its edges."""
    start, end = np.array([(one.start - INSTANT, one.end + INSTANT) for one in instances]).T[..., None]
    inward = np.append(0, STEPS[:4] + INSTANT)
    bins = [
        np.hstack([start - STEPS[:0:-1], np.minimum(start + inward, end)]),
        np.hstack([np.maximum(end - inward[::-1], start), end + STEPS[1:]]),
        np.hstack([start, end]),
    ]
    columns = []
    for layout in survey(history).values():
        observer = Observer(layout, history)
        columns += [np.log1p(np.diff(observer.changes().count(edges))) for edges in bins]
        columns.append(describe_stretches(observer, start[:, 0], end[:, 0]))
    return np.hstack(columns).astype(np.float32)


def accuracy(features, labels):
    names, classes = np.unique(labels, return_inverse=True)
    shuffles = []
    for seed in range(SHUFFLES):
        right = 0
        for taught, held in StratifiedKFold(3, shuffle=True, random_state=seed).split(features, classes):
            inputs = Inputs.of({"matrix": features}, {"matrix": Scale.of(features[taught])})
            experts = fit_experts(inputs[taught], Targets(classes[taught], np.ones(len(taught))))
            votes = Ensemble(list(names), list(experts.values())).probabilities(inputs[held])
            right += np.count_nonzero(votes.argmax(axis=1) == classes[held])
        shuffles.append(right / len(classes))
    spread = f"{min(shuffles):.1%} to {max(shuffles):.1%}"
    return f"{len(classes)} spans, {len(names)} labels: {np.mean(shuffles):.1%} ({spread})"


def main(shared):
    warnings.filterwarnings("ignore", "The least populated class")
    history, instances = read_kyoto7(shared)
    features, labels = describe(history, instances), [one.label for one in instances]
    print("Kyoto7,", accuracy(features, labels))
    meals_as_one = [re.sub(r".*(breakfast|lunch|dinner)", "meal", label) for label in labels]
    print("Kyoto7 with meals as one, as in the paper,", accuracy(features, meals_as_one))
    for name in ("kyoto8", "kyoto11"):
        history, instances = read_untimed(shared / "data/casas" / name)
        print(f"{name.capitalize()},", accuracy(describe(history, instances), [one.label for one in instances]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
