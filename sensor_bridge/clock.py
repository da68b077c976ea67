"""The bridge's time, and how far it is from the engine's."""

import time

import numpy as np

from sensor_bridge.frames import Frames

_BOOT_TIME = time.time() - time.monotonic()


def now() -> float:
    """Unix time that never jumps: a Raspberry Pi sets its clock some while after it boots."""
    return _BOOT_TIME + time.monotonic()


def spread(frames: Frames, after: float, until: float) -> Frames:
    """Times frames that arrived at some point between two looks at a device."""
    step = (until - after) / len(frames)
    return frames.retimed(np.array([until - step * later for later in reversed(range(len(frames)))]))


def corrected_offset(offset: float, *, sent: float, engine_time: float, received: float) -> float:
    """The smallest change to `offset` that puts the engine's reply between question and answer.

    A slow round trip proves little and so changes nothing; quick ones pin the offset down.
    """
    return min(max(offset, engine_time - received), engine_time - sent)
