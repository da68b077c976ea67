"""Who is working on a data folder, and how to reach an engine that serves it."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from sensor_bridge.errors import InputError

TOKEN, BRIDGE_TOKEN = "token", "bridge-token"
_ADDRESS = "address"


@contextmanager
def claim(folder: Path) -> Iterator[str | None]:
    """Hold the folder, after any other command has finished. If an engine holds it, give its address instead."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file; a home's data needs a folder")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    lock, address = FileLock(folder / "lock"), folder / _ADDRESS
    while True:
        try:
            lock.acquire(timeout=0.1)
            break
        except Timeout:
            if address.exists():
                if not (url := address.read_text()):
                    raise InputError(f"{folder}: an engine is serving it, but its disk is full") from None
                yield url
                return
    try:
        address.unlink(missing_ok=True)  # Left by an engine that was killed.
        yield None
    finally:
        address.unlink(missing_ok=True)
        lock.release()


def announce(folder: Path, url: str) -> None:
    try:
        write_whole(folder / _ADDRESS, url.encode())
    except OSError:
        (folder / _ADDRESS).touch(0o600)  # An empty file needs no room, and keeps commands from waiting for ever.
        raise


def token(folder: Path, name: str) -> str:
    """The folder's token of this name, made on first use."""
    path = folder / name
    if not path.exists() or not path.read_text().strip():
        write_whole(path, secrets.token_urlsafe(32).encode())
    return path.read_text().strip()


def write_whole(path: Path, content: bytes) -> None:
    """For its owner's eyes only. A reader finds the old content or the new, never a part."""
    draft = path.with_name(f"{path.name}.draft")
    path.parent.mkdir(0o700, exist_ok=True)
    try:
        draft.touch(0o600)
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
