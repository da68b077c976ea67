"""A stretch of a home's past, in the form that features are computed from."""

from collections.abc import Callable

import msgspec

from ..recording import Recording, Sensor, StateLog
from .readers import READERS
from .signals import Signals
from .summariser import Summariser

_VALUES_PER_BATCH = 1_000_000


class History(msgspec.Struct, eq=False):
    sensors: list[Sensor]
    states: dict[str, StateLog]
    signals: dict[str, Signals]
    start: float
    end: float


def digest(recording: Recording, report: Callable[[float], None] = lambda share: None) -> History:
    """Reduce a recording's frames to signals, reporting the share that is done."""
    readable = {id: frames for id, frames in recording.frames.items() if frames.modality in READERS and len(frames)}
    signals = {}
    for done, (id, frames) in enumerate(readable.items()):
        summariser, parts = Summariser(frames.modality), []
        batch = max(1, min(8192, _VALUES_PER_BATCH * len(frames) // (frames.x.size + 1)))
        for first in range(0, len(frames), batch):
            if part := summariser.add(frames[first : first + batch]):
                parts.append(part)
            report((done + first / len(frames)) / len(readable))
        if parts:
            signals[id] = Signals.join(parts)
    return History(recording.sensors, recording.states, signals, recording.start, recording.end)
