"""The `sensor-bridge` command."""

import asyncio
import logging
import signal
import socket
import sys
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from sensor_bridge import playback, simulator
from sensor_bridge.bridge import Bridge
from sensor_bridge.driver import missing_library
from sensor_bridge.drivers import all_drivers
from sensor_bridge.errors import InputError
from sensor_bridge.messages import Reading
from sensor_bridge.recordings import read_recording, write_recording
from sensor_bridge.tables import show_table
from sensor_bridge.uplink import Uplink

app = typer.Typer(
    help="Reads sensors and streams them to an Activity Discovery engine.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

_ENGINE = Option(metavar="URL", help="The engine's address, as http://host:port.")
_TOKEN_FILE = Option(help="A copy of the file bridge-token in the engine's data folder.")


@app.command()
def run(
    engine: Annotated[str, _ENGINE],
    token_file: Annotated[Path, _TOKEN_FILE],
    name: Annotated[str, Option(help="This bridge's name in the settings.")] = socket.gethostname(),
    until_input_closes: Annotated[bool, Option(hidden=True)] = False,
) -> None:
    """Stream the devices that are set up for this bridge to an engine."""
    bridge = Bridge(engine, _read_token(token_file), name, all_drivers())
    _run_until_stopped(bridge.run(), until_input_closes)


@app.command()
def devices() -> None:
    """List what is plugged in, under each driver that might read it. Nothing is opened."""
    rows = [
        [name, found.address, found.label] for name, driver in all_drivers().items() for found in driver.addresses()
    ]
    show_table(["driver", "address", "label"], rows)


@app.command()
def replay(
    driver: Annotated[str, Argument(help="ti-mmwave, rplidar, ld2450, lepton, mlx90640, sensor-logger or microphone.")],
    capture: Annotated[Path, Argument(help="What the device sent.")],
    out: Annotated[Path, Option(help="The recording to make or add to.")],
    config: Annotated[Path | None, Option(help="The .cfg file that a TI radar was running.")] = None,
    signs: Annotated[str | None, Option(help="Sensor Logger's convention: ios or android.")] = None,
    room: Annotated[str, Option(help="Where the device was.")] = "",
    name: Annotated[str | None, Option(help="The device's id, by default the driver's name.")] = None,
) -> None:
    """Decode a capture into a recording, with the live driver's parser."""
    drivers = all_drivers()
    if driver not in drivers or (decode := drivers[driver].replay) is None:
        able = ", ".join(each.name for each in drivers.values() if each.replay)
        raise InputError(f"no driver named {driver} replays captures; choose from {able}")
    chosen = {option: str(value) for option, value in {"config": config, "signs": signs}.items() if value}
    try:
        sensors = decode(capture, drivers[driver].complete(chosen))
    except ImportError as error:
        raise InputError(missing_library(error, driver)) from error
    device = name or driver.replace("-", "_")
    readings = [Reading(f"{device}_{frames.modality}", room, frames) for frames in sensors]
    write_recording(out, readings)
    summary = [[each.sensor, each.frames.modality, str(len(each.frames))] for each in readings]
    show_table(["id", "modality", "frames"], summary)


@app.command()
def simulate(
    out: Annotated[Path | None, Option(help="A new folder for a recording and its answers.csv.")] = None,
    minutes: Annotated[float, Option(min=0.1, max=1440, help="The recording's length.")] = 30,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same story.")] = 0,
    engine: Annotated[str | None, _ENGINE] = None,
    token_file: Annotated[Path | None, _TOKEN_FILE] = None,
) -> None:
    """Record a simulated kitchen, or stream it to an engine until stopped."""
    if out and not engine:
        simulator.simulate(minutes, seed).write(out)
    elif engine and token_file and not out:
        uplink = Uplink(engine, _read_token(token_file), "simulator")
        _run_until_stopped(playback.play(uplink, simulator.live_readings(seed)))
    else:
        raise InputError("give either --out, or --engine and --token-file")


@app.command()
def play(
    recording: Annotated[Path, Argument(help="A recording's folder.")],
    engine: Annotated[str, _ENGINE],
    token_file: Annotated[Path, _TOKEN_FILE],
) -> None:
    """Stream a recording's .npz sensors to an engine at real speed, as if it began now."""
    uplink = Uplink(engine, _read_token(token_file), f"playback of {recording.resolve()}")
    _run_until_stopped(playback.play(uplink, [read_recording(recording)]))


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("sensor_bridge").setLevel(logging.INFO)
    try:
        app(prog_name="sensor-bridge")
    except InputError as error:
        sys.exit(f"sensor-bridge: {error}")
    except OSError as error:
        sys.exit(f"sensor-bridge: {f'{error.filename}: {error.strerror}' if error.filename else error}")


def _read_token(path: Path) -> str:
    token = path.read_text("utf-8-sig", errors="replace").strip()
    if not (token and token.isascii() and token.isprintable()):
        raise InputError(f"{path}: does not hold a token")
    return token


def _run_until_stopped(work: Coroutine[None, None, None], until_input_closes: bool = False) -> None:
    async def supervise() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.create_task(work)

        def stop() -> None:
            loop.remove_reader(0)
            if not task.cancelling():  # A second signal must not cut short the stopping of motors.
                task.cancel()

        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, stop)
        if until_input_closes:
            loop.add_reader(0, stop)
        with suppress(asyncio.CancelledError):
            await task

    asyncio.run(supervise())
