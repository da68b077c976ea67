"""The simulated kitchen as a recording, or as an endless stream."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames
from sensor_bridge.messages import Reading
from sensor_bridge.recordings import write_recording
from sensor_bridge.simulator.script import WALKING, Script
from sensor_bridge.simulator.sensors import SENSORS
from sensor_bridge.tables import write_table

ROOM = "kitchen"
# Seconds away, in turn. Only the last is long enough to end a visit.
RECORDED_ABSENCES = (40, 45, 320)
LIVE_ABSENCES = (6, 30)
LIVE_CHUNK_SECONDS = 10
RECORDED_CHUNK_SECONDS = 120


class Answer(NamedTuple):
    start: float
    end: float
    room: str
    zone: str
    activity: str


@dataclass(frozen=True)
class Simulation:
    """What the sensors saw, and the truth: every activity, and `nothing` while the room was empty."""

    readings: list[Reading]
    answers: list[Answer]

    def write(self, folder: Path) -> None:
        if (truth := folder / "answers.csv").exists():
            raise InputError(f"{truth}: already exists")
        write_recording(folder, self.readings)
        with truth.open("w", newline="", encoding="utf-8") as file:
            rows = ((_iso(a.start), _iso(a.end), a.room, a.zone, a.activity) for a in self.answers)
            write_table(file, Answer._fields, rows)


def simulate(minutes: float, seed: int = 0, start: float | None = None) -> Simulation:
    """A recording from the Unix time `start`. By default it ends a minute ago."""
    seconds = max(1, round(minutes * 60))
    start = int(time.time()) - seconds - 60 if start is None else start
    script = Script(seed, RECORDED_ABSENCES)
    chunks = [
        _observe(script, seed, start, range(seconds)[first : first + RECORDED_CHUNK_SECONDS])
        for first in range(0, seconds, RECORDED_CHUNK_SECONDS)
    ]
    readings = [
        Reading(parts[0].sensor, ROOM, Frames.join([part.frames for part in parts]))
        for parts in zip(*chunks, strict=True)
    ]
    answers = [
        Answer(
            start + scene.start,
            start + min(scene.end, seconds),
            ROOM,
            scene.activity.zone,
            scene.activity.name,
        )
        for scene in script.scenes(0, seconds - 1)
        if scene.activity is not WALKING
    ]
    return Simulation(readings, answers)


def live_readings(seed: int = 0) -> Iterator[list[Reading]]:
    """Consecutive stretches of every sensor, timed from zero, without end."""
    script = Script(seed, LIVE_ABSENCES)
    for first in count(0, LIVE_CHUNK_SECONDS):
        yield _observe(script, seed, 0, range(first, first + LIVE_CHUNK_SECONDS))


def _observe(script: Script, seed: int, start: float, seconds: range) -> list[Reading]:
    random = np.random.default_rng([seed, seconds.start])
    readings = []
    for sense, rate in SENSORS.items():
        t = np.arange(seconds.start * rate, seconds.stop * rate) / rate
        frames = sense(start + t, script.body(t), random)
        readings.append(Reading(f"simulated_{frames.modality}", ROOM, frames))
    return readings


def _iso(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp, UTC).isoformat()
