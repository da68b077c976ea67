"""CSV tables as people save them: any common separator, a title above the header, empty rows."""

import csv
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TextIO, TypeVar

from sensor_bridge.errors import InputError

T = TypeVar("T")

_SEPARATORS = ",;\t|"
LONGEST_LINE = 100_000
_MOST_TITLE_LINES = 30
_FORMULA = re.compile(r"'*[=+\-@]")


def read_table(
    path: Path, required: Sequence[str], parse: Callable[..., T], optional: Sequence[str] = ()
) -> Iterator[T]:
    """Call `parse` with each row's cells, in the order asked for. Its ValueError is reported with the line."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield from _parse_rows(file, required, optional, parse)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as CSV UTF-8") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def write_table(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Write text cells, with an apostrophe before any that a spreadsheet would run as a formula."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """On standard output: a table on a terminal, UTF-8 CSV when piped."""
    if not sys.stdout.isatty():
        write_table(text := io.StringIO(), header, rows)
        sys.stdout.buffer.write(text.getvalue().encode())
        return
    from rich.console import Console  # A running bridge has no use for these.
    from rich.table import Column, Table

    table = Table(*(Column(name, overflow="fold") for name in header), box=None)
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False, highlight=False).print(table)


def _parse_rows(file: TextIO, required: Sequence[str], optional: Sequence[str], parse: Callable[..., T]) -> Iterator[T]:
    header_line, separator, header = _find_header(file, required)
    names = [_column_name(cell) for cell in header]
    wanted = [_column_name(name) for name in (*required, *optional)]
    if repeated := [name for name in wanted if names.count(name) > 1]:
        raise InputError(f"there are two columns named {repeated[0]}")
    columns = [names.index(name) if name in names else len(names) for name in wanted]
    fewest = max(columns[: len(required)]) + 1
    reader = csv.reader(_lines(file), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if row == header or not "".join(row).strip():
                continue
            if len(row) < fewest or "".join(row[len(names) :]).strip():
                raise ValueError(f"the row has {len(row)} cells but the header has {len(names)}")
            row += [""] * (len(names) + 1 - len(row))
            yield parse(*[_text(row[column]) for column in columns])
    except UnicodeDecodeError:
        raise
    except (ValueError, csv.Error) as error:
        raise InputError(f"line {header_line + reader.line_num}: {error}") from error


def _find_header(file: TextIO, required: Sequence[str]) -> tuple[int, str, list[str]]:
    fewest_missing, empty = list(required), True
    for number, line in enumerate(islice(_lines(file), _MOST_TITLE_LINES), 1):
        empty &= not line.strip()
        for separator in _SEPARATORS:
            header = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = {_column_name(cell) for cell in header}
            missing = [name for name in required if _column_name(name) not in names]
            if not missing:
                return number, separator, header
            fewest_missing = min(fewest_missing, missing, key=len)
    raise InputError("the file is empty" if empty else f"the header lacks {', '.join(fewest_missing)}")


def _lines(file: TextIO) -> Iterator[str]:
    while line := file.readline(LONGEST_LINE + 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"a line is over the limit of {LONGEST_LINE:,} characters")
        yield line


def _column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().casefold())


def _text(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
