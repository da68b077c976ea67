"""Melexis MLX90640: a 32×24 thermal array on I²C. Adafruit's library applies the maker's calibration."""

import struct
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
import numpy as np

from sensor_bridge import clock
from sensor_bridge.driver import DeviceError, Driver, Options, Stream
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.grids import coarsen
from sensor_bridge.messages import Address
from sensor_bridge.parsing import ending_when_saved

if TYPE_CHECKING:
    from smbus2 import SMBus

BUSES = Path("/dev")
I2C_ADDRESS = 0x33
POLL_SECONDS = 0.04
EMISSIVITY = 0.95
PLAUSIBLE_CELSIUS = (-70, 400)

EEPROM, RAM, STATUS, CONTROL = 0x2400, 0x0400, 0x8000, 0x800D
WORDS = 832
DATA_READY, AWAIT_DATA = 0x0008, 0x0030
# Four half images a second is what a 100 kHz bus can carry.
RATE_BITS, FOUR_HERTZ = 0x0380, 0x0180

_calibrating = threading.Lock()


class Mlx90640Parser:
    """Each reading renews half the pixels, in a chessboard. Frames start once both halves are in."""

    def __init__(self, eeprom: Sequence[int], emissivity: float = EMISSIVITY) -> None:
        self._calibration = _calibration(eeprom)
        self._emissivity = emissivity
        self._pixels = [np.nan] * 768
        self._halves: set[int] = set()

    def feed(self, ram: Sequence[int], control: int, half: int, t: float) -> list[Frames]:
        words = [*ram, control, half]
        try:
            reflected = self._calibration._GetTa(words) - 8  # The maker's figure for open air.
            self._calibration._CalculateTo(words, self._emissivity, reflected, self._pixels)
        except (ArithmeticError, ValueError):
            self._halves.clear()  # A garbled reading may have spoilt some pixels.
            return []
        self._halves.add(half)
        if len(self._halves) < 2:
            return []
        celsius = np.reshape(self._pixels, (24, 32))
        working = (celsius > PLAUSIBLE_CELSIUS[0]) & (celsius < PLAUSIBLE_CELSIUS[1])
        return [Frames(Modality.THERMAL, np.array([t]), coarsen(celsius, working)[None])]


def _calibration(eeprom: Sequence[int]) -> Any:
    """The library's arithmetic without its bus handling, which spins for ever on a silent sensor."""
    import adafruit_mlx90640 as library

    # Its tables belong to the class and the module, so two sensors or two attempts would share them.
    calibration = object.__new__(library.MLX90640)
    vars(calibration).update({k: v.copy() for k, v in vars(library.MLX90640).items() if isinstance(v, list)})
    try:
        with _calibrating:
            library.eeData[:] = eeprom
            calibration._ExtractParameters()
    except (RuntimeError, ArithmeticError) as error:
        raise DeviceError(f"its calibration is unusable ({error})") from error
    return calibration


def stream(address: str, _: Options) -> Stream:
    from smbus2 import SMBus

    with SMBus(address) as bus:
        parser = Mlx90640Parser(_read(bus, EEPROM, WORDS))
        control = _read(bus, CONTROL, 1)[0] & ~RATE_BITS | FOUR_HERTZ
        _write(bus, CONTROL, control)
        while True:
            time.sleep(POLL_SECONDS)
            if (status := _read(bus, STATUS, 1)[0]) & DATA_READY:
                _write(bus, STATUS, AWAIT_DATA)
                yield parser.feed(_read(bus, RAM, WORDS), control, status & 1, clock.now())
            else:
                yield []


def _read(bus: "SMBus", register: int, count: int) -> tuple[int, ...]:
    from smbus2 import i2c_msg

    reply = i2c_msg.read(I2C_ADDRESS, 2 * count)
    bus.i2c_rdwr(i2c_msg.write(I2C_ADDRESS, struct.pack(">H", register)), reply)
    return struct.unpack(f">{count}H", bytes(reply))


def _write(bus: "SMBus", register: int, word: int) -> None:
    from smbus2 import i2c_msg

    bus.i2c_rdwr(i2c_msg.write(I2C_ADDRESS, struct.pack(">HH", register, word)))


_Word = Annotated[int, msgspec.Meta(ge=0, le=0xFFFF)]
_Half = Annotated[list[_Word], msgspec.Meta(min_length=WORDS + 2, max_length=WORDS + 2)]


class _Dump(msgspec.Struct):
    eeprom: Annotated[list[_Word], msgspec.Meta(min_length=WORDS, max_length=WORDS)]
    subpage0: _Half
    subpage1: _Half
    emissivity: Annotated[float, msgspec.Meta(gt=0, le=1)] = EMISSIVITY


def replay(path: Path, _: Options) -> list[Frames]:
    """Reads a JSON dump of the EEPROM and both halves: RAM, then the control word and the half's number."""
    try:
        dump = msgspec.json.decode(path.read_bytes(), type=_Dump)
        parser = Mlx90640Parser(dump.eeprom, dump.emissivity)
    except (ValueError, RecursionError, DeviceError) as error:
        raise InputError(f"{path}: not an MLX90640 dump: {error}") from error
    for *ram, control, half in (dump.subpage0, dump.subpage1):
        if image := parser.feed(ram, control, half & 1, 0):
            return ending_when_saved(path, image)
    raise InputError(f"{path}: its two halves do not make an image")


def addresses() -> list[Address]:
    return [Address(str(bus), f"I²C bus {bus.name.removeprefix('i2c-')}") for bus in sorted(BUSES.glob("i2c-*"))]


DRIVER = Driver(
    name="mlx90640",
    title="Melexis MLX90640",
    tier="ambient",
    addresses=addresses,
    stream=stream,
    replay=replay,
)
