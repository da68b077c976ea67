"""Body joints: where someone stands, their posture, and what their hands do."""

from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from .base import Reader, Values

_LEAST_CONFIDENCE = 0.3
_NOSE = 0
_SHOULDERS, _ELBOWS, _WRISTS, _HIPS, _KNEES, _ANKLES = (slice(left, left + 2) for left in range(5, 17, 2))


class PoseReader(Reader):
    motions: ClassVar = {
        "body": ("x", "y"),
        **{part: (f"{part}_x", f"{part}_y") for part in ("left_wrist", "right_wrist", "head", "feet")},
        # Wiping goes across and chopping up and down; hands work together or against each other.
        **{axis: (axis,) for axis in ("left_wrist_x", "left_wrist_y", "right_wrist_x", "right_wrist_y", "hands_apart")},
    }
    rhythms = ("left_wrist", "right_wrist")

    def read(self, frames: Frames, x: np.ndarray) -> Values:
        # As complex numbers, joints subtract to limbs, and limbs divide to angles.
        joints = np.where(x[..., 2] > _LEAST_CONFIDENCE, x[..., 0] + 1j * x[..., 1], complex(np.nan, np.nan))
        neck, pelvis = _middle(joints[:, _SHOULDERS]), _middle(joints[:, _HIPS])
        shoulder_width = _apart(joints[:, _SHOULDERS])
        size = np.maximum(np.fmax(np.abs(pelvis - neck), shoulder_width), 0.01)
        body = (joints - neck[:, None]) / size[:, None]
        wrists, visible = body[:, _WRISTS], (~np.isnan(joints)).sum(axis=1)
        values = {
            "present": visible >= 4,
            "visible": visible / joints.shape[1],
            "x": neck.real,
            "y": neck.imag,
            "size": np.log(size),
            "facing": shoulder_width / size,
            "lean": np.angle((pelvis - neck) / 1j),
            "hands_apart": _apart(wrists),
            "hand_to_face": np.fmin.reduce(np.abs(wrists - body[:, _NOSE, None]), axis=1),
            "knee_bend": _middle(_bend(body[:, _HIPS], body[:, _KNEES], body[:, _ANKLES])),
            "stance": _apart(body[:, _ANKLES]),
            "thigh_drop": _middle(body[:, _KNEES] - body[:, _HIPS]).imag,
        }
        parts = {"head": body[:, _NOSE], "feet": _middle(body[:, _ANKLES])}
        elbow_bend = _bend(body[:, _SHOULDERS], body[:, _ELBOWS], wrists)
        limbs = {"upper_arm": body[:, _ELBOWS] - body[:, _SHOULDERS], "forearm": wrists - body[:, _ELBOWS]}
        for index, side in enumerate(("left", "right")):
            parts |= {f"{side}_wrist": wrists[:, index], f"{side}_elbow": body[:, _ELBOWS][:, index]}
            values[f"{side}_elbow_bend"] = elbow_bend[:, index]
            for limb, span in limbs.items():
                # A limb that points at the camera looks short, which is all that a flat image shows of reaching.
                values[f"{side}_{limb}_length"] = length = np.abs(span[:, index])
                parts[f"{side}_{limb}"] = span[:, index] / length
        for part, place in parts.items():
            values |= {f"{part}_x": place.real, f"{part}_y": place.imag}
        return values


def _middle(pair: np.ndarray) -> np.ndarray:
    """The mean of left and right, or whichever is visible."""
    return np.asarray(np.where(np.isnan(pair), pair[:, ::-1], pair).sum(axis=1) / 2)


def _apart(pair: np.ndarray) -> np.ndarray:
    return np.asarray(np.abs(pair[:, 0] - pair[:, 1]))


def _bend(root: np.ndarray, joint: np.ndarray, tip: np.ndarray) -> np.ndarray:
    return np.asarray(np.abs(np.angle((tip - joint) / (joint - root))))
