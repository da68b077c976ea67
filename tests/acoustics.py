"""Real clips of household sounds, and what a room and a cheap microphone make of them."""

import csv
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

RATE = 16_000


@dataclass(frozen=True)
class Clip:
    path: Path
    kind: str
    activity: str
    source: str

    @property
    def held_out(self):
        """Half of the source recordings, which had no say in the thresholds."""
        return bool(zlib.crc32(self.source.encode()) & 256)


def clips(shared):
    found = []
    for table in sorted((shared / "data" / "sound").glob("*/labels.csv")):
        with table.open(encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if row["activity"] != "ambiguous"]
        found += [Clip(table.parent / row["file"], row["class"], row["activity"], row["source_id"]) for row in rows]
    return found


def frying(shared):
    return soundfile.read(next(clip.path for clip in clips(shared) if clip.activity == "frying_food"))[0]


@dataclass(frozen=True)
class Room:
    level: float
    """Of the sound at the microphone, in dB below full scale."""
    echo_seconds: float = 0.0
    direct: float = 0.0
    """dB of the direct sound over its echoes."""
    clearance: float = np.inf
    """dB of the sound over the room's noise."""
    treble: float = RATE
    """The frequency from which the sound is dulled."""

    def __call__(self, sound, random):
        if self.echo_seconds:
            sound = signal.fftconvolve(sound, self._response(random))[: len(sound)]
        if self.treble < RATE / 2:
            sound = signal.lfilter(*signal.butter(1, self.treble, fs=RATE), sound)
        sound = _unit(sound) + pink_noise(len(sound), random) * 10 ** (-self.clearance / 20)
        return (np.round(sound * 10 ** (self.level / 20) * 32_768) / 32_768).clip(-1, 1).astype(np.float32)

    def _response(self, random):
        """The direct sound, a few reflections, and a tail whose treble dies first."""
        t = np.arange(int(self.echo_seconds * RATE)) / RATE
        noise = random.normal(size=len(t)) * np.where(t < 0.04, 4 * (random.random(len(t)) < 1 / 16), 1)
        bass = signal.lfilter(*signal.butter(2, 2500, fs=RATE), noise)
        decay = 10 ** (-3 * t / self.echo_seconds)
        response = (bass * decay + (noise - bass) * decay**1.5) * (t > 0.003)
        response /= np.linalg.norm(response)
        response[0] = 10 ** (self.direct / 20)
        return response


ROOMS = {
    "faint": Room(level=-55),
    "1 m away": Room(level=-42, echo_seconds=0.35, direct=3, clearance=25, treble=7000),
    "2 m away": Room(level=-40, echo_seconds=0.4, direct=-3, clearance=25, treble=6000),
    "across a hard room": Room(level=-50, echo_seconds=0.7, direct=-10, clearance=15, treble=3000),
}


def mix(*parts):
    """Sounds, each with its level in dB, for as long as the first lasts."""
    return 0.05 * sum(np.resize(_unit(sound), len(parts[0][0])) * 10 ** (level / 20) for sound, level in parts)


def pink_noise(count, random):
    hertz = np.fft.rfftfreq(count, 1 / RATE)
    return _unit(np.fft.irfft(np.fft.rfft(random.normal(size=count)) / np.sqrt(hertz.clip(50)), count))


def _unit(sound):
    return sound / (sound.std() + 1e-12)
