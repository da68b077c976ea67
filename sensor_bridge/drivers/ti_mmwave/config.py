"""The configuration that a TI radar runs."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sensor_bridge.errors import InputError

LARGEST_CONFIG_BYTES = 65_536
LIGHT_SPEED = 299_792_458

_SENT_BY_DRIVER = ("sensorStop", "flushCfg", "sensorStart")


@dataclass(frozen=True)
class Config:
    """A .cfg file from TI's demo visualiser, and the scales that it sets."""

    commands: list[str]
    frame_seconds: float
    range_bins: int
    speed_bins: int
    speed_step: float

    @classmethod
    def read(cls, path: Path) -> Self:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            lines = [re.split("[%#]", line)[0].split() for line in file.read(LARGEST_CONFIG_BYTES).splitlines()]
        arguments = {words[0]: words[1:] for words in lines if words}
        try:
            _, gigahertz, idle, _, ramp, _, _, _, _, samples = map(float, arguments["profileCfg"][:10])
            first_chirp, last_chirp, loops, _, milliseconds = map(float, arguments["frameCfg"][:5])
            range_bins, speed_bins = (1 << (int(count) - 1).bit_length() for count in (samples, loops))
            sweep_seconds = (idle + ramp) * 1e-6 * (last_chirp - first_chirp + 1) * speed_bins
            speed_step = LIGHT_SPEED / (2e9 * gigahertz * sweep_seconds)
        except (KeyError, ValueError, ArithmeticError) as error:
            raise InputError(f"{path}: needs whole profileCfg and frameCfg lines, as TI's visualiser saves") from error
        if not (1 <= milliseconds <= 60_000 and 0 < speed_step < 100):
            raise InputError(f"{path}: its frameCfg and profileCfg give an impossible frame period or speed")
        commands = [" ".join(words) for words in lines if words and words[0] not in _SENT_BY_DRIVER]
        return cls(commands, milliseconds / 1000, range_bins, speed_bins, speed_step)
