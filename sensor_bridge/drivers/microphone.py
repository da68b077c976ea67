"""A microphone. Audio comes from the system's recorder through a pipe, and only class scores go on."""

import os
import re
import select
import shutil
import subprocess
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

import numpy as np

from sensor_bridge import clock
from sensor_bridge.driver import DeviceError, Driver, Options, Stream
from sensor_bridge.frames import Frames, Modality
from sensor_bridge.messages import MICROPHONE, Address
from sensor_bridge.parsing import ending_when_saved
from sensor_bridge.sound.ear import Ear
from sensor_bridge.sound.files import score_file
from sensor_bridge.sound.yamnet import Yamnet

CARDS = Path("/proc/asound")
PULSE = "pulse"
RATE = 48_000  # What microphones give. ALSA would convert it with no filter against aliasing.

_PATIENCE_SECONDS = 0.6
_PIPE_BYTES, _LONGEST_COMPLAINT = 65_536, 300


def stream(address: str, _: Options) -> Stream:
    command, package = _recorder(address)
    if not shutil.which(command[0]):
        raise DeviceError(f"{command[0]} is missing; install {package}")
    ear, before = Ear(Yamnet(), RATE, in_a_room=True), clock.now()
    with closing(_record(command)) as pieces:
        for samples in pieces:
            if not (len(samples) and len(scores := ear.hear(samples / np.float32(32_768)))):
                yield []
                continue
            frames = clock.spread(Frames(Modality.SOUND, np.zeros(len(scores)), scores), before, clock.now())
            before = frames.t[-1]
            yield [frames]


def replay(path: Path, _: Options) -> list[Frames]:
    """Reads an audio file."""
    return ending_when_saved(path, [score_file(path, Yamnet())])


def addresses() -> list[Address]:
    found = [Address(PULSE, "The system's audio input")] if shutil.which("parec") else []
    if shutil.which("arecord"):
        for device in sorted(CARDS.glob("card*/pcm*c")):
            card, number = (device.parent / "id").read_text().strip(), re.sub(r"\D", "", device.name)
            found.append(Address(f"plughw:CARD={card},DEV={number}", card))
    return found


def _recorder(address: str) -> tuple[list[str], str]:
    """The command, and the package that has it. An address is checked, as ALSA's can also name files and commands."""
    if pulse := re.fullmatch(rf"{PULSE}(?::([\w.-]+))?", address):
        form = ["--raw", "--format=s16le", f"--rate={RATE}", "--channels=1", "--latency-msec=500"]
        return ["parec", *form, f"--device={pulse[1] or '@DEFAULT_SOURCE@'}"], "pulseaudio-utils"
    if re.fullmatch(r"default|plughw:[\w=,-]+", address):
        form = ["--file-type=raw", "--format=S16_LE", f"--rate={RATE}", "--channels=1", "--quiet"]
        return ["arecord", *form, "--period-time=250000", "--buffer-time=2000000", f"--device={address}"], "alsa-utils"
    raise DeviceError(f"a microphone's address is {PULSE}, {PULSE}:SOURCE, default or plughw:CARD")


def _record(command: list[str]) -> Generator[np.ndarray, None, None]:
    """Samples as they come, or none after a while. The recorder lives only as long as this does."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        assert child.stdout is not None
        assert child.stderr is not None
        pipe, messages = child.stdout.fileno(), child.stderr.fileno()
        audio = complaint = b""
        try:
            while True:
                ready = select.select([pipe, messages], [], [], _PATIENCE_SECONDS)[0]
                if messages in ready:
                    complaint = (complaint + os.read(messages, _PIPE_BYTES))[-_LONGEST_COMPLAINT:]
                if pipe in ready:
                    if not (arrived := os.read(pipe, _PIPE_BYTES)):
                        said = (complaint + child.stderr.read()).decode(errors="replace").strip().rpartition("\n")[2]
                        raise DeviceError(f"{command[0]} stopped: {said or 'is the microphone plugged in?'}")
                    audio += arrived
                whole = len(audio) // 2
                yield np.frombuffer(audio, "<i2", whole)
                audio = audio[2 * whole :]
        finally:
            child.kill()


DRIVER = Driver(name=MICROPHONE, title="Microphone", tier="sound", addresses=addresses, stream=stream, replay=replay)
