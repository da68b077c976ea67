"""Hi-Link LD2450: a 24 GHz radar that reports up to three people over a serial line, unprompted."""

import re
from pathlib import Path

import numpy as np

from sensor_bridge.driver import Driver, Options, Stream
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.parsing import Parser, replay_bytes
from sensor_bridge.serial_ports import open_port, read_port, serial_addresses

BAUD = 256_000
FRAMES_PER_SECOND = 11.2
FRAME_BYTES = 30

# There is no checksum, so a second header inside a frame is the only sign that bytes were lost.
_FRAME = re.compile(rb"\xaa\xff\x03\x00(?!.{0,20}\xaa\xff\x03\x00)(.{24})\x55\xcc", re.DOTALL)
_POSITIVE = 0x8000


class Ld2450Parser(Parser):
    def __init__(self) -> None:
        super().__init__()
        self._count = 0

    def feed(self, data: bytes) -> list[Frames]:
        data = self.buffer + data
        found = list(_FRAME.finditer(data))
        self.buffer = data[found[-1].end() if found else 0 :][1 - FRAME_BYTES :]
        if not found:
            return []
        slots = np.frombuffer(b"".join(frame[1] for frame in found), "<u2").reshape(-1, 3, 4)
        occupied = slots.any(axis=2)
        words = slots[occupied][:, :3].astype(np.int32)
        points = np.full((len(words), 5), np.nan, np.float32)
        points[:, [0, 1, 3]] = np.where(words & _POSITIVE, words - _POSITIVE, -words) / [1000, 1000, 100]
        t = (self._count + np.arange(len(found))) / FRAMES_PER_SECOND
        self._count += len(found)
        return [Frames(Modality.RADAR, t, points, n=occupied.sum(axis=1))]


def stream(address: str, _: Options) -> Stream:
    with open_port(address, BAUD) as port:
        yield from read_port(port, Ld2450Parser())


def replay(path: Path, _: Options) -> list[Frames]:
    return replay_bytes(path, Ld2450Parser())


DRIVER = Driver(
    name="ld2450",
    title="Hi-Link LD2450",
    tier="ambient",
    addresses=serial_addresses,
    stream=stream,
    replay=replay,
)
