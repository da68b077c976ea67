"""What all readers share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from sensor_bridge.frames import Frames

from ..arrays import filled
from ..background import Background

Values = dict[str, np.ndarray]


class Reader(ABC):
    motions: ClassVar[Mapping[str, tuple[str, ...]]]
    """Values that together trace a path, whose pace and sway become signals."""

    rhythms: ClassVar[tuple[str, ...]] = ()
    """The motions whose rhythm becomes signals too."""

    background: Background | None = None

    @abstractmethod
    def read(self, frames: Frames, x: np.ndarray) -> Values:
        """Named values for each frame, `present` among them. `x` is the frames' data as float32."""


class Change:
    """The difference between each frame and the one before, across batches."""

    def __init__(self) -> None:
        self._last = np.empty(0)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        before = self._last if self._last.shape == x[:1].shape else x[:1]
        self._last = x[-1:].copy()
        return filled(np.abs(x - np.concatenate([before, x[:-1]])))


def entropy(weights: np.ndarray) -> np.ndarray:
    share = weights / weights.sum(axis=-1, keepdims=True)
    return np.asarray(-(share * np.log(share + 1e-9)).sum(axis=-1))
