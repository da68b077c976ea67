"""Sends recorded frames to an engine at their own pace, as if they were happening now."""

import asyncio
from collections.abc import Iterable

from msgspec.structs import replace

from sensor_bridge import clock
from sensor_bridge.errors import InputError
from sensor_bridge.messages import Reading
from sensor_bridge.uplink import Uplink

PATIENCE_SECONDS = 30
PAUSE_SECONDS = 0.15


async def play(uplink: Uplink, stretches: Iterable[list[Reading]]) -> None:
    """Plays consecutive stretches, in which every reading has frames."""
    async with uplink.running():
        try:
            await asyncio.wait_for(uplink.synchronised.wait(), PATIENCE_SECONDS)
        except TimeoutError:
            raise InputError(f"no engine answered within {PATIENCE_SECONDS} s") from None
        shift = None
        for readings in stretches:
            if shift is None:
                shift = clock.now() - min(reading.frames.t[0] for reading in readings)
            await _pace(uplink, readings, shift)


async def _pace(uplink: Uplink, readings: list[Reading], shift: float) -> None:
    sent = [0] * len(readings)
    while any(count < len(reading.frames) for count, reading in zip(sent, readings, strict=True)):
        await asyncio.sleep(clock.pause(PAUSE_SECONDS))
        for index, reading in enumerate(readings):
            due = int(reading.frames.t.searchsorted(clock.now() - shift))
            if due > sent[index]:
                frames = reading.frames[sent[index] : due]
                uplink.send(replace(reading, frames=frames.retimed(frames.t + shift)))
                sent[index] = due
