"""Texas Instruments mmWave boards running the out-of-box demo of SDK 2 or 3."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sensor_bridge.driver import DeviceError, Driver, Options, Stream
from sensor_bridge.drivers.ti_mmwave.config import Config
from sensor_bridge.drivers.ti_mmwave.packets import TiMmwaveParser
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames
from sensor_bridge.messages import Address
from sensor_bridge.parsing import replay_bytes
from sensor_bridge.serial_ports import open_port, read_port, serial_addresses

if TYPE_CHECKING:
    from serial import Serial

COMMAND_BAUD, DATA_BAUD = 115_200, 921_600
REPLY_SECONDS = 2.0
COMMAND_PAUSE_SECONDS = 0.02

_PROMPT = b"mmwDemo:/>"


def stream(address: str, options: Options) -> Stream:
    if not options["config"]:
        raise InputError("set the config option to the path of a .cfg file made for this board's firmware")
    config = Config.read(Path(options["config"]))
    with (
        open_port(address, COMMAND_BAUD, REPLY_SECONDS) as commands,
        open_port(options["data_port"] or _data_port_beside(Path(address)), DATA_BAUD) as data,
    ):
        try:
            _ask(commands, "sensorStop")  # Stray bytes may spoil the first command, so its reply is not judged.
            for command in ("sensorStop", "flushCfg", *config.commands, "sensorStart"):
                if refusal := re.search(r"Error.*|.*not recognized.*", _ask(commands, command)):
                    raise DeviceError(
                        f"it refused '{command}' ({refusal[0].strip()}); check the .cfg file, then reset it"
                    )
                yield []
            data.reset_input_buffer()  # It may hold frames from before this configuration.
            yield from read_port(data, TiMmwaveParser(config))
        finally:
            with suppress(OSError):  # It may have been unplugged.
                commands.write(b"sensorStop\n")


def _ask(port: "Serial", command: str) -> str:
    time.sleep(COMMAND_PAUSE_SECONDS)
    port.reset_input_buffer()
    port.write(f"{command}\n".encode())
    if not (reply := port.read_until(_PROMPT, 4096)).endswith(_PROMPT):
        raise DeviceError("its command port does not answer; check the jumpers and firmware, then reset it")
    return reply.decode(errors="replace")


def _data_port_beside(command_port: Path) -> str:
    """The other serial interface of the same USB device."""
    board, interface, _ = command_port.name.rpartition("-if00")
    others = [
        port for port in command_port.parent.iterdir() if port.name.startswith(f"{board}-if") and port != command_port
    ]
    if not interface or len(others) != 1:
        raise InputError(f"cannot tell which data port goes with {command_port}; set the data_port option")
    return str(others[0])


def addresses() -> list[Address]:
    return [port for port in serial_addresses() if not re.search(r"-if0[1-9]", port.address)]


def replay(path: Path, options: Options) -> list[Frames]:
    return replay_bytes(path, TiMmwaveParser(Config.read(Path(options["config"])) if options["config"] else None))


DRIVER = Driver(
    name="ti-mmwave",
    title="TI mmWave radar",
    tier="ambient",
    addresses=addresses,
    stream=stream,
    replay=replay,
    options={"config": [], "data_port": []},
)
