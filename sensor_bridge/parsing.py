"""Parsers of byte streams, and the replay of captures through them."""

import logging
from abc import ABC, abstractmethod
from pathlib import Path

from sensor_bridge.errors import InputError
from sensor_bridge.frames import Frames

_READ_BYTES = 65_536

_log = logging.getLogger(__name__)


class Parser(ABC):
    """Turns bytes into frames, however they are cut up. Damage is skipped and described, never raised."""

    def __init__(self) -> None:
        self.buffer = b""
        self.problems: set[str] = set()

    @abstractmethod
    def feed(self, data: bytes) -> list[Frames]:
        """The frames that `data` completes, in seconds since the stream began: one batch per modality."""

    def finish(self) -> list[Frames]:
        """The frames that were held back to see what followed them."""
        return []


def replay_bytes(path: Path, parser: Parser) -> list[Frames]:
    with path.open("rb") as file:
        batches = [frames for data in iter(lambda: file.read(_READ_BYTES), b"") for frames in parser.feed(data)]
    batches += parser.finish()
    problems = "; ".join(sorted(parser.problems))
    if not batches:
        cause = problems or ("is it from this device?" if path.stat().st_size else "the file is empty")
        raise InputError(f"{path}: no whole frame found: {cause}")
    if problems:
        _log.warning("%s: some data was skipped: %s", path, problems)
    return ending_when_saved(path, by_modality(batches))


def by_modality(batches: list[Frames]) -> list[Frames]:
    modalities = dict.fromkeys(frames.modality for frames in batches)
    if len(modalities) == len(batches):
        return batches
    return [Frames.join([frames for frames in batches if frames.modality is each]) for each in modalities]


def ending_when_saved(path: Path, sensors: list[Frames]) -> list[Frames]:
    """Gives Unix times to a capture that has no clock of its own."""
    start = max(0, path.stat().st_mtime - max(frames.t[-1] for frames in sensors))
    return [frames.retimed(frames.t + start) for frames in sensors]
