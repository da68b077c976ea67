"""Blurred clips, kept until they are answered."""

import os
import secrets
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from sensor_bridge.errors import InputError

from ..language import Endpoint
from ..moments import Question

MOST_CLIPS = 200

_LIFETIME = 14 * 86_400
_MOST_TRIES = 5
_LABEL = "clip.json"
_NO_BACKUP = b"Signature: 8a477f597d28d172789f06886806bc55\n"  # The Cache Directory Tagging standard.


class Clip(msgspec.Struct, frozen=True):
    id: str
    room: str
    start: float
    end: float
    times: list[float]
    approved_for: str = ""
    tries: int = 0
    may_have_cost: bool = False
    """Set on disk before each call, so that after a crash the clip is not paid for again."""
    problem: str | None = None

    @property
    def expires(self) -> float:
        return self.end + _LIFETIME

    @property
    def has_failed(self) -> bool:
        return self.may_have_cost or self.tries >= _MOST_TRIES

    def is_approved(self, endpoint: Endpoint | None) -> bool:
        return endpoint is not None and (endpoint.send_clips_unasked or self.approved_for == endpoint.recipient)


class Shelf:
    """A folder for each clip. Changes are for one thread at a time; `clips` may be read from any."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.clips: Mapping[str, Clip] = {}
        with suppress(OSError):  # The first still will report it. The engine, with its alerts, must start.
            folder.mkdir(0o700, exist_ok=True)
            if not (tag := folder / "CACHEDIR.TAG").exists():
                _write(tag, _NO_BACKUP)
        for path in filter(Path.is_dir, folder.glob("*")):
            with suppress(OSError, ValueError):
                clip = msgspec.json.decode((path / _LABEL).read_bytes(), type=Clip)
                self.clips = {**self.clips, clip.id: clip}
            if path.name not in self.clips:  # Half written or half deleted.
                shutil.rmtree(path, ignore_errors=True)

    def add(self, question: Question, frames: Mapping[float, bytes]) -> None:
        clip = Clip(secrets.token_hex(8), question.room, question.start, question.end, list(frames))
        folder = self.folder / clip.id
        folder.mkdir()
        try:
            for index, jpeg in enumerate(frames.values()):
                _write(folder / f"{index}.jpg", jpeg)
            self._label(clip)
        except OSError:
            shutil.rmtree(folder)
            raise

    def find(self, id: str) -> Clip:
        if not (clip := self.clips.get(id)):
            raise InputError(f"there is no clip {id!r}; it may have been answered or discarded")
        return clip

    def frames(self, id: str) -> list[bytes]:
        return [(self.folder / id / f"{index}.jpg").read_bytes() for index in range(len(self.find(id).times))]

    def update(self, id: str, **changes: object) -> None:
        """Does nothing if the clip has gone meanwhile."""
        if id in self.clips:
            self._label(msgspec.structs.replace(self.clips[id], **changes))

    def remove(self, is_unwanted: Callable[[Clip], bool]) -> None:
        for clip in list(filter(is_unwanted, self.clips.values())):
            self.clips = {id: other for id, other in self.clips.items() if id != clip.id}
            with suppress(FileNotFoundError):
                (self.folder / clip.id / _LABEL).unlink(missing_ok=True)
                shutil.rmtree(self.folder / clip.id)

    def _label(self, clip: Clip) -> None:
        _write(self.folder / clip.id / _LABEL, msgspec.json.encode(clip))
        self.clips = {**self.clips, clip.id: clip}


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all, and safe from a power cut once this returns."""
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
