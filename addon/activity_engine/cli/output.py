"""Results go to standard output; progress and messages to standard error."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress
from rich.table import Column, Table

from sensor_bridge.tables import write_table

from ..learning import Report


def show(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A table on a terminal, UTF-8 CSV when piped."""
    if not sys.stdout.isatty():
        write_table(text := io.StringIO(), header, rows)
        sys.stdout.buffer.write(text.getvalue().encode())
        return
    table = Table(*(Column(name, overflow="fold") for name in header), box=None)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)


def say(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress(description: str) -> Iterator[Report]:
    """A bar that pulses until it is told what share is done."""
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(description, total=None)
        yield lambda share: bar.update(task, completed=share, total=1)
