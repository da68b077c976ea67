"""What one piece of audio is, all in all."""

from typing import NamedTuple

import numpy as np

from sensor_bridge.frames import Frames

from ..features.readers.sound import SoundReader
from ..features.sounds import KEYS, likeness


class Verdict(NamedTuple):
    reported: list[str]
    """The activities that would have turned on, the likeliest first."""
    ranking: list[str]
    """All of them, the likeliest first."""


def judge(frames: Frames) -> Verdict:
    scores = frames.x.astype(np.float32)
    strengths = SoundReader().read(frames, scores)
    ranking = [KEYS[column] for column in np.argsort(-likeness(scores)[:, : len(KEYS)].mean(axis=0))]
    return Verdict([key for key in ranking if strengths[key].max() >= 1], ranking)
