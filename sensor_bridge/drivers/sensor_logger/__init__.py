"""A watch or phone running the Sensor Logger app: its live pushes, and its exports."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from sensor_bridge.driver import Driver, Options
from sensor_bridge.drivers.sensor_logger.exports import read_export
from sensor_bridge.drivers.sensor_logger.listener import stream
from sensor_bridge.drivers.sensor_logger.motion import SIGNS, MotionParser
from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames
from sensor_bridge.messages import Address

PORTS = (8771, 8772)


def addresses() -> list[Address]:
    return [Address(f"0.0.0.0:{port}", f"Pushes to port {port}") for port in PORTS]


def replay(path: Path, options: Options) -> list[Frames]:
    series, signs = read_export(path)
    frames = MotionParser(signs if options["signs"] == "auto" else options["signs"]).feed(series)
    if frames is None:
        raise InputError(
            f"{path}: has no acceleration with gravity; it needs WristMotion, TotalAcceleration, "
            "Accelerometer with Gravity, or AccelerometerUncalibrated, under those names"
        )
    return [replace(frames, x=frames.x[:, :3]) if np.isnan(frames.x[:, 3:]).all() else frames]


DRIVER = Driver(
    name="sensor-logger",
    title="Watch or phone with Sensor Logger",
    tier="wearable",
    addresses=addresses,
    stream=stream,
    replay=replay,
    options={"token": [], "signs": SIGNS},
    restart_when_silent=False,
)
