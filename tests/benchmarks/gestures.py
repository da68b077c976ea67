"""Pose and depth features beside simple statistics, on UTD-MHAD's 27 gestures, leaving out one person at a time.

python -m tests.benchmarks.gestures SHARED
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from activity_engine.features import Summariser
from activity_engine.features.windows import window_features
from sensor_bridge.frames import Frames, Modality
from tests.engine.made_up import START

RATE = 15  # The files have no times. This makes a gesture as long as its 50 Hz inertial recording.
FOCAL_LENGTH = np.array([525 / 640, -525 / 480])  # A Kinect's, in image widths and heights.
COCO_FROM_KINECT = {0: 0, 5: 4, 6: 8, 7: 5, 8: 9, 9: 6, 10: 10, 11: 12, 12: 16, 13: 13, 14: 17, 15: 14, 16: 18}
KINECT_HIPS, COCO_HIPS = [3], [11, 12]
WALL = 4.0
CLASSIFIERS = {
    "trees": ExtraTreesClassifier(300, random_state=0),
    "linear": LogisticRegression(C=0.1, max_iter=1000),
}


def read(folder):
    for path in sorted(folder.glob("s*.npz")):
        with np.load(path) as file:
            for trial in (key.removesuffix("_skel_mm") for key in file if key.endswith("_skel_mm")):
                yield path.stem, trial.split("_")[0], file[f"{trial}_skel_mm"] / 1000, file[f"{trial}_depth10"] / 1000


def as_coco(skeleton):
    """What a camera in the Kinect's place would report, without eyes and ears."""
    pose, joints = np.zeros((len(skeleton), 17, 3)), skeleton[:, list(COCO_FROM_KINECT.values())]
    pose[:, list(COCO_FROM_KINECT), :2] = 0.5 + FOCAL_LENGTH * joints[..., :2] / joints[..., 2:]
    pose[:, list(COCO_FROM_KINECT), 2] = 1
    return pose


def before_a_wall(depth):
    """The publishers cut the room out of each frame, which no sensor does."""
    return np.where(depth > 0, depth, WALL)


def about_the_hips(joints, hips):
    return joints - joints[:, hips].mean(axis=1, keepdims=True)


def about_the_body(depth):
    return np.where(depth > 0, depth - np.median(depth[depth > 0]), 1)


def statistics(x):
    x = x.reshape(len(x), -1)
    step = np.abs(np.diff(x, axis=0)).mean(axis=0)
    return np.concatenate([x.mean(axis=0), x.std(axis=0), x.min(axis=0), x.max(axis=0), step])


def ours(modality, x, empty_room=None):
    """The features of the window that ends with the gesture."""
    summariser = Summariser(modality)
    if empty_room is not None:
        summariser.background.resume(np.full(x.shape[1:], -empty_room, np.float32))
    signals = summariser.add(Frames(modality, START + np.arange(1, len(x) + 1) / RATE, x))
    return window_features(signals, signals.names, signals.t[-1:])[0]


def describe(skeleton, depth):
    pose = as_coco(skeleton)
    return {
        "3D skeleton, statistics": statistics(about_the_hips(skeleton, KINECT_HIPS)),
        "2D joints, statistics": statistics(about_the_hips(pose, COCO_HIPS)[:, list(COCO_FROM_KINECT)]),
        "2D joints, ours": ours(Modality.POSE, pose),
        "depth as published, statistics": statistics(depth),
        "depth about the body, statistics": statistics(about_the_body(depth)),
        "depth before a wall, statistics": statistics(before_a_wall(depth)),
        "depth before a wall, ours": ours(Modality.DEPTH, before_a_wall(depth), empty_room=WALL),
        "the same, never seen empty, ours": ours(Modality.DEPTH, before_a_wall(depth)),
    }


def accuracies(classifier, features, gestures, people):
    model = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler(), classifier)
    return cross_val_score(model, features, gestures, groups=people, cv=LeaveOneGroupOut())


def main(shared):
    people, gestures, *recordings = zip(*read(shared / "data/raw/utd_mhad"), strict=True)
    described = list(map(describe, *recordings))
    print(f"{len(gestures)} recordings of {len(set(people))} people: mean accuracy (worst and best person)")
    for title in described[0]:
        features = np.array([one[title] for one in described])
        scores = {name: accuracies(one, features, gestures, people) for name, one in CLASSIFIERS.items()}
        cells = (f"{name} {s.mean():.3f} ({s.min():.2f} to {s.max():.2f})" for name, s in scores.items())
        print(f"{title:40}", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(Path(sys.argv[1]))
