"""Frames that wait to become signals. Reducing them once a tick costs far less than once a frame."""

from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from itertools import groupby

import numpy as np

from sensor_bridge.frames import Frames

from ..features import Signals, Summariser
from .containment import contained


class FrameQueue:
    def __init__(self, backgrounds: Mapping[str, np.ndarray]) -> None:
        """Each sensor goes on from its earlier background."""
        self._earlier = dict(backgrounds)
        self._summarisers: dict[str, Summariser] = {}
        self._waiting: dict[str, list[Frames]] = defaultdict(list)

    def add(self, id: str, frames: Frames) -> None:
        self._waiting[id].append(frames)

    def take_signals(self) -> list[tuple[str, Signals]]:
        waiting, self._waiting, taken = self._waiting, defaultdict(list), []
        for id, batches in waiting.items():
            with contained(f"Reading {id}", partial(self._summarisers.pop, id, None)):
                for _, alike in groupby(batches, lambda frames: frames.x.shape[1:]):
                    first, *rest = alike
                    if new := self._summariser(id, first).add(Frames.join([first, *rest]) if rest else first):
                        taken.append((id, new))
        return taken

    def backgrounds(self) -> dict[str, np.ndarray]:
        return {id: one.background.level.copy() for id, one in self._summarisers.items() if one.background}

    def begin_anew(self) -> None:
        """Forget the frames' times, but not the backgrounds."""
        self._earlier, self._summarisers = self._earlier | self.backgrounds(), {}

    def _summariser(self, id: str, frames: Frames) -> Summariser:
        if id not in self._summarisers:
            self._summarisers[id] = Summariser(frames.modality)
            if (background := self._summarisers[id].background) and id in self._earlier:
                background.resume(self._earlier.pop(id))
        return self._summarisers[id]
