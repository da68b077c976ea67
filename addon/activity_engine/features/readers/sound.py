"""AudioSet class scores: how strongly each activity is heard, and what kinds of sound there are."""

from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from ..sounds import ACTIVITIES, COOKING, KEYS, TELEVISION, trailing_mean
from ..sounds.classes import BRANCHES, Tag
from ..sounds.evidence import SOUNDS, strengths
from .base import Reader, Values

_STRONGEST = 2.5  # So a sound must last for 40% of its seconds, however clear it is.
_PROGRAMME = 0.04  # Of both speech and music, which mask each other.
_NAMES = [*SOUNDS, "programme"]
_SECONDS = np.array([*(sound.seconds for sound in SOUNDS.values()), ACTIVITIES[TELEVISION].seconds])
_BROADCAST_HOLD = ACTIVITIES[TELEVISION].hold
_EDGES = np.ravel(list(BRANCHES.values()))
# Not talk: a radio must not pass for someone minding the stove.
_BY_HAND = ("chopping_food", "brushing_teeth", "shaving", "flushing_toilet", "strolling")


class SoundReader(Reader):
    motions: ClassVar = {"talk": ("speech",), "clatter": ("dishes", "impacts", "wood"), "hush": ("silence",)}

    def __init__(self) -> None:
        self._t, self._recent = np.empty(0), np.empty((0, len(_NAMES)))

    def read(self, frames: Frames, x: np.ndarray) -> Values:
        scores = np.nan_to_num(x).clip(0, 1)
        programme = np.sqrt(np.minimum(scores[:, Tag.SPEECH], scores[:, Tag.MUSIC]) / _PROGRAMME)
        t = np.append(self._t, frames.t)
        table = np.vstack([self._recent, np.column_stack([strengths(scores), programme]).clip(max=_STRONGEST)])
        keep = t >= t[-1] - _BROADCAST_HOLD - _SECONDS.max()
        self._t, self._recent = t[keep], table[keep]
        heard = _without_broadcasts(t, dict(zip(_NAMES, trailing_mean(t, table, _SECONDS).T, strict=True)))
        kinds = dict(zip(BRANCHES, np.sqrt(np.maximum.reduceat(scores, _EDGES, axis=1)[:, ::2]).T, strict=True))
        return {name: values[-len(x) :] for name, values in heard.items()} | kinds


def _without_broadcasts(t: np.ndarray, heard: Values) -> Values:
    """What is heard while a television is on may be the television. So may cooking, under speech with music."""
    latest = np.maximum.accumulate(np.where([heard[TELEVISION] >= 1, heard["programme"] >= 1], t, -np.inf), axis=1)
    television, programme = t - latest <= _BROADCAST_HOLD
    person = np.max([heard[name] for name in ("person", *_BY_HAND)], axis=0)
    present = np.max([person, *(heard[key] for key in KEYS)], axis=0) >= 1
    trusted = dict.fromkeys({*KEYS} - {TELEVISION}, ~television) | dict.fromkeys(COOKING, ~(television | programme))
    return {
        **heard,
        **{key: heard[key] * trust for key, trust in trusted.items()},
        "person": person * ~television,
        "programme": programme,
        "television": television,
        "present": present,
    }
