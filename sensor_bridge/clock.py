"""The bridge's time, and how far it is from the engine's."""

import time

import numpy as np

from sensor_bridge.frames import Frames
from sensor_bridge.messages import TICK

_BOOT_TIME = time.time() - time.monotonic()

engine_offset = 0.0
"""How far the engine's clock is ahead, as the uplink last found."""


def now() -> float:
    """Unix time that never jumps: a Raspberry Pi sets its clock some while after it boots."""
    return _BOOT_TIME + time.monotonic()


def pause(longest: float) -> float:
    """How long to leave a device before the next look. One comes as each tick ends, as the engine is waiting then."""
    return min(longest, TICK - (now() + engine_offset) % TICK)


def spread(frames: Frames, after: float, until: float) -> Frames:
    """Times frames that arrived at some point between two looks at a device."""
    step = (until - after) / len(frames)
    return frames.retimed(np.array([until - step * later for later in reversed(range(len(frames)))]))


def corrected_offset(offset: float, *, sent: float, engine_time: float, received: float) -> float:
    """The smallest change to `offset` that puts the engine's reply between question and answer.

    A slow round trip proves little and so changes nothing; quick ones pin the offset down.
    """
    return min(max(offset, engine_time - received), engine_time - sent)
