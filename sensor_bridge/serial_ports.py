"""Serial ports: listing them without touching them, and reading one that the user chose."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from sensor_bridge import clock
from sensor_bridge.driver import Stream
from sensor_bridge.messages import Address
from sensor_bridge.parsing import Parser

if TYPE_CHECKING:
    from serial import Serial

LINKS = Path("/dev/serial")
LONGEST_PAUSE_SECONDS = 0.08
# The kernel holds this much for a reader, then throttles the adapter, which loses what arrives meanwhile.
_KERNEL_BUFFER_BYTES = 4095
_BITS_PER_BYTE = 10


def serial_addresses() -> list[Address]:
    """Each port by a path that survives a reboot. Twin adapters share an id, so one goes by its socket."""
    links: dict[Path, Path] = {}
    for link in (*sorted(LINKS.glob("by-id/*")), *sorted(LINKS.glob("by-path/*"))):
        links.setdefault(link.resolve(), link)
    return [Address(str(link), link.name.removeprefix("usb-").replace("_", " ")) for link in links.values()]


def open_port(address: str, baud: int, timeout: float = 0) -> "Serial":
    from serial import Serial

    return Serial(address, baud, timeout=timeout, write_timeout=1, exclusive=True)


def read_port(port: "Serial", parser: Parser) -> Stream:
    """Frames, timed by their arrival. Waking by the clock costs far less than waking for each USB packet."""
    port.timeout = 0
    bytes_per_second = port.baudrate / _BITS_PER_BYTE
    pause = min(LONGEST_PAUSE_SECONDS, 0.8 * _KERNEL_BUFFER_BYTES / bytes_per_second)
    data, now = b"", clock.now()
    while True:
        if len(data) < _KERNEL_BUFFER_BYTES:
            time.sleep(clock.pause(pause))
        data, before, now = port.read(_KERNEL_BUFFER_BYTES), now, clock.now()
        arrived = parser.feed(data) if data else []
        # The bytes that follow a frame tell how long before this read it ended.
        ended = now - min(len(parser.buffer) / bytes_per_second, 0.9 * (now - before))
        yield [clock.spread(frames, before, ended) for frames in arrived]
