"""LiteRT and the MP3 decoder print remarks of their own, and have no setting to stop them."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_TURN = threading.RLock()  # Two microphones start in two threads.


@contextmanager
def without_standard_error() -> Iterator[None]:
    with _TURN, Path(os.devnull).open("wb") as nowhere:
        kept = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept, 2)
            os.close(kept)
