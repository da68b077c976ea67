"""Progress and messages, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from ..learning import Report


def say(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress(description: str) -> Iterator[Report]:
    """A bar that pulses until it is told what share is done."""
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(description, total=None)
        yield lambda share: bar.update(task, completed=share, total=1)
