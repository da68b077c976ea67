"""Slamtec RPLIDAR A1. rplidar-roboticia starts and stops it; its samples are decoded here."""

import re
import termios
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sensor_bridge.driver import DeviceError, Driver, Options, Stream
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.parsing import Parser, by_modality, replay_bytes
from sensor_bridge.serial_ports import open_port, read_port, serial_addresses

if TYPE_CHECKING:
    from serial import Serial

BAUD = 115_200
REPLY_SECONDS = 3.0
SAMPLES_PER_SECOND = 2000
FEWEST_SAMPLES, MOST_SAMPLES = 100, 1500
WIDEST_STEP_DEGREES = 20
ANGLES = np.radians(np.arange(360, dtype=np.float32))

_SAMPLE = np.dtype([("flags", "u1"), ("angle", "<u2"), ("distance", "<u2")])


def _byte(test: Callable[[int], bool]) -> bytes:
    return b"[%s]" % re.escape(bytes(value for value in range(256) if test(value)))


# Noise passes one sample's check bits one time in four, but never a whole turn's.
_CHECKED = _byte(lambda value: value & 1 == 1)
_FIRST = _byte(lambda value: value & 3 == 1) + _CHECKED
_LATER = _byte(lambda value: value & 3 == 2) + _CHECKED
_TURN = re.compile(b"%s...(?:%s...){%d,%d}(?=%s)" % (_FIRST, _LATER, FEWEST_SAMPLES, MOST_SAMPLES, _FIRST), re.DOTALL)


class RplidarParser(Parser):
    """Gives whole turns only, in one-degree beams that run clockwise."""

    def __init__(self) -> None:
        super().__init__()
        self._bytes_passed = 0

    def feed(self, data: bytes) -> list[Frames]:
        data = self.buffer + data
        turns, position = [], 0
        while found := _TURN.search(data, position):
            if (ranges := _ranges(np.frombuffer(found[0], _SAMPLE))) is None:
                self.problems.add("some turns have impossible angles")
                position = found.start() + 1
                continue
            position = found.end()
            t = (self._bytes_passed + position) / _SAMPLE.itemsize / SAMPLES_PER_SECOND
            turns.append(Frames(Modality.LIDAR, np.array([t]), ranges[None], angles=ANGLES))
        self.buffer = data[position:][-(MOST_SAMPLES + 2) * _SAMPLE.itemsize :]
        self._bytes_passed += len(data) - len(self.buffer)
        return by_modality(turns)


def _ranges(samples: np.ndarray) -> np.ndarray | None:
    """The most central return in each beam, or None unless the samples go once round."""
    degrees = samples["angle"] / 128 - 1 / 128  # The lowest bit is a check bit.
    steps = degrees[1:] - degrees[:-1]
    steps -= 360 * np.rint(steps / 360)
    if abs(steps).max() > WIDEST_STEP_DEGREES or abs(steps.sum() - 360) > WIDEST_STEP_DEGREES:
        return None
    beams = np.rint(degrees).astype(int)
    order = np.argsort(-abs(degrees - beams), kind="stable")
    order = order[samples["distance"][order] > 0]
    ranges = np.full(len(ANGLES), np.nan, np.float32)
    ranges[beams[order] % 360] = samples["distance"][order] / 4000  # The last assignment to a beam stands.
    return ranges


def stream(address: str, _: Options) -> Stream:
    from rplidar import RPLidarException

    with open_port(address, BAUD, REPLY_SECONDS) as port:
        _keep_control_lines_on_close(port)
        lidar = _controller(port)
        try:
            lidar.stop()  # An earlier scan may still be streaming, and would be taken for a reply.
            lidar.start_motor()
            lidar.start()
            yield from read_port(port, RplidarParser())
        except RPLidarException as error:
            raise DeviceError(f"it does not start ({error}); check its cables and power") from error
        finally:
            lidar.stop_motor()
            with suppress(OSError, termios.error):  # It may have been unplugged.
                lidar.stop()


def _run_motor(port: "Serial", running: bool) -> None:
    with suppress(OSError):  # A port without DTR has the motor wired on.
        port.dtr = not running


def _keep_control_lines_on_close(port: "Serial") -> None:
    """Closing a port normally clears DTR, which would start the motor again."""
    attributes = termios.tcgetattr(port.fileno())
    attributes[2] &= ~termios.HUPCL
    termios.tcsetattr(port.fileno(), termios.TCSANOW, attributes)


def _controller(port: "Serial") -> Any:
    from rplidar import RPLidar, RPLidarException

    class Controller(RPLidar):  # type: ignore[misc]
        def connect(self) -> None:
            self._serial = port

        def start_motor(self) -> None:
            _run_motor(port, True)

        def stop_motor(self) -> None:
            _run_motor(port, False)

        def _read_response(self, size: int) -> bytes:
            """The library's own waits for ever."""
            if len(body := port.read(size)) < size:
                raise RPLidarException("a reply was cut short")
            return body

        def get_health(self) -> tuple[str, int]:
            """The library returns a sentence if there is stale input, and swaps the code's bytes."""
            if isinstance(health := super().get_health(), str):
                raise RPLidarException("it keeps sending when told to stop")
            status, code = health
            return status, int.from_bytes(code.to_bytes(2, "big"), "little")

    return Controller(port.name)


def replay(path: Path, _: Options) -> list[Frames]:
    return replay_bytes(path, RplidarParser())


DRIVER = Driver(
    name="rplidar",
    title="Slamtec RPLIDAR A1",
    tier="ambient",
    addresses=serial_addresses,
    stream=stream,
    replay=replay,
)
