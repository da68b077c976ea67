"""One visit's unblurred frames."""

import hashlib
import secrets
import tempfile
import threading
from pathlib import Path

import numpy as np

from ..features import VISIT_GAP, Spans

CLIP_FRAMES = 5

_LONGEST, _LARGEST = 3600.0, 200 * 1024**2
_LEAD = 15.0  # A key moment begins with a sensor's sign, some seconds before the first frame that this brings.
_BREAK = 20.0


class Reel:
    """Its file has no name, so no backup finds it, and a key that is only in memory, so its blocks are of no use."""

    def __init__(self, room: str, folder: Path, start: float) -> None:
        self.room, self.start, self.end = room, start, start
        self.size, self.is_dropped = 0, False
        self._file = tempfile.TemporaryFile(buffering=0, dir=folder)  # noqa: SIM115 - closed by `drop`.
        self._places: dict[float, tuple[int, int]] = {}
        self._key, self._lock = secrets.token_bytes(32), threading.Lock()

    def is_complete(self, now: float) -> bool:
        return now - self.end > VISIT_GAP or now - self.start > _LONGEST or self.size > _LARGEST

    def add(self, time: float, jpeg: bytes) -> None:
        with self._lock:
            if not self.is_dropped:
                self._file.seek(self.size)
                if self._file.write(self._cipher(jpeg, time)) < len(jpeg):
                    raise OSError("the disk is full")
                self._places[time], self.end = (self.size, len(jpeg)), time
                self.size += len(jpeg)

    def spans(self) -> Spans:
        times = np.array(list(self._places))
        return Spans.merged(times - _LEAD, times + _LEAD, _BREAK)

    def frames(self, start: float, end: float) -> dict[float, bytes]:
        """A clip's worth by their times, each from the middle of an equal part of those in this span."""
        with self._lock:
            times = [time for time in self._places if start <= time <= end]
            parts = np.array_split(times, CLIP_FRAMES)
            return {time: self._read(time) for time in (float(part[len(part) // 2]) for part in parts if len(part))}

    def drop(self) -> None:
        with self._lock:
            self.is_dropped, self._places, self._key = True, {}, b""
            self._file.close()

    def _read(self, time: float) -> bytes:
        offset, length = self._places[time]
        self._file.seek(offset)
        return self._cipher(self._file.read(length), time)

    def _cipher(self, data: bytes, time: float) -> bytes:
        """Enciphers and deciphers, with SHAKE-256 as the keystream. No two frames have the same time."""
        stream = hashlib.shake_256(self._key + time.hex().encode()).digest(len(data))
        return (np.frombuffer(data, np.uint8) ^ np.frombuffer(stream, np.uint8)).tobytes()
