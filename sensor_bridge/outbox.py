"""Frames that the engine has not confirmed yet."""

import logging
from collections import defaultdict, deque

from sensor_bridge.frames import Frames
from sensor_bridge.messages import Batch, Reading
from sensor_bridge.packing import pack

CAPACITY_BYTES = 64_000_000

_log = logging.getLogger(__name__)


class Outbox:
    """Numbered batches, kept until confirmed. When it is full, the oldest go."""

    def __init__(self, capacity: int = CAPACITY_BYTES) -> None:
        self._capacity = capacity
        self._loose: deque[Reading] = deque()
        self._batches: dict[int, bytes] = {}
        self._released = self._sealed = self._size = 0
        self._overflowing = False

    def __bool__(self) -> bool:
        return bool(self._loose or self._batches)

    def add(self, reading: Reading) -> None:
        """Safe to call from any thread."""
        if len(reading.frames):
            self._loose.append(reading)

    def seal(self, clock_offset: float) -> None:
        """Packs what was added as one batch. Packing once keeps its times the same if it is sent again."""
        if not self._loose:
            return
        groups: defaultdict[tuple[str, str, tuple[int, ...]], list[Frames]] = defaultdict(list)
        for _ in range(len(self._loose)):
            reading = self._loose.popleft()
            groups[reading.sensor, reading.room, reading.frames.x.shape[1:]].append(reading.frames)
        readings = []
        for (sensor, room, _shape), parts in groups.items():
            frames = parts[0] if len(parts) == 1 else Frames.join(parts)
            readings.append(Reading(sensor, room, frames.retimed(frames.t + clock_offset)))
        self._sealed += 1
        self._batches[self._sealed] = packed = pack(Batch(self._sealed, readings))
        self._size += len(packed)
        self._trim()

    def next_after(self, number: int) -> tuple[int, bytes] | None:
        following = max(number, self._released) + 1
        return (following, self._batches[following]) if following in self._batches else None

    def confirm(self, number: int) -> None:
        while self._batches and self._released < number:
            self._release_oldest()
            self._overflowing = False

    def _trim(self) -> None:
        if self._size > self._capacity and not self._overflowing:
            _log.warning("The buffer is full: dropping the oldest frames until the engine is back")
            self._overflowing = True
        while self._size > self._capacity:
            self._release_oldest()

    def _release_oldest(self) -> None:
        self._released += 1
        self._size -= len(self._batches.pop(self._released))
