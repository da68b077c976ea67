"""What every driver provides. Each module of `sensor_bridge.drivers` has one, named DRIVER."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames
from sensor_bridge.messages import Address, DriverOffer

Options = Mapping[str, str]
Stream = Generator[list[Frames], None, None]


class DeviceError(Exception):
    """A device is misbehaving. The message is one line that says how."""


def missing_library(error: ImportError, driver: str) -> str:
    return f"{error}; in the project's folder, run pip install '.[{driver}]'"


@dataclass(frozen=True, kw_only=True)
class Driver:
    """A kind of device.

    `addresses` lists candidates without opening any. `stream` opens one and yields what has arrived, timed
    by `clock.now`, several times a second even if that is nothing; closing it stops the device. `replay`
    decodes a capture with the same parser, into one batch per modality.
    """

    name: str
    title: str
    tier: Literal["ambient", "wearable", "advanced", "sound"]
    addresses: Callable[[], list[Address]]
    stream: Callable[[str, Options], Stream]
    replay: Callable[[Path, Options], list[Frames]] | None = None
    options: dict[str, list[str]] = field(default_factory=dict)
    restart_when_silent: bool = True

    def offer(self) -> DriverOffer:
        return DriverOffer(self.name, self.title, self.tier, self.addresses(), self.options)

    def complete(self, chosen: Options) -> Options:
        """The chosen options, checked, with defaults for the rest."""
        for name, value in chosen.items():
            if name not in self.options:
                raise InputError(f"{self.name} has no option named {name}")
            if value and (allowed := self.options[name]) and value not in allowed:
                raise InputError(f"{name} must be {' or '.join(allowed)}, not {value}")
        return {name: chosen.get(name) or next(iter(allowed), "") for name, allowed in self.options.items()}
