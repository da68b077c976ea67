"""The bridge's time, and how far it is from the engine's."""

import time

_BOOT_TIME = time.time() - time.monotonic()


def now() -> float:
    """Unix time that never jumps: a Raspberry Pi sets its clock some while after it boots."""
    return _BOOT_TIME + time.monotonic()


def corrected_offset(offset: float, *, sent: float, engine_time: float, received: float) -> float:
    """The smallest change to `offset` that puts the engine's reply between question and answer.

    A slow round trip proves little and so changes nothing; quick ones pin the offset down.
    """
    return min(max(offset, engine_time - received), engine_time - sent)
