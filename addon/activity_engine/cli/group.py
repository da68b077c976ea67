"""The `group` command."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from sensor_bridge.errors import InputError
from sensor_bridge.tables import show_table

from ..answers.description import Description, Sighting, tidy
from ..naming import Draft
from ..recording import name_key
from ..tree import Tree
from .output import progress, say

MOST_LINES, _MOST_BYTES = 10_000, 20 * 1024**2
_BLANK = {"confidence": 0}


class _Line(Description, frozen=True):
    room: str = ""


def group(
    file: Annotated[Path, typer.Argument(help="JSON Lines of room, action, objects, location and confidence.")],
    granularity: Annotated[float, typer.Option(metavar="λ", help="0.2 is fine, 0.4 coarse.")] = 0.3,
) -> None:
    """Consolidate descriptions into zones and activities, with no language model."""
    if not 0 <= granularity <= 1:
        raise InputError("the granularity must be a number from 0 to 1")
    lines = read_descriptions(file)
    with progress("Consolidating"):
        drafts = consolidate_rooms(lines)
    rows = rows_at(drafts, granularity)
    show_table(["zone", "activity"], [rows.get(index, ("", "")) for index in range(len(lines))])
    say(f"Placed {len(rows)} of {len(lines)} descriptions in {len({name for _, name in rows.values()})} activities.")


def read_descriptions(path: Path) -> list[tuple[str, Description]]:
    """Each with its room. Blank lines are skipped."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from error
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(text) > _MOST_BYTES or len(lines) > MOST_LINES:
        raise InputError(f"{path}: is over the limit of {MOST_LINES:,} descriptions or {_MOST_BYTES >> 20} MB")
    if not lines:
        raise InputError(f"{path}: the file is empty")
    return [_parse(line, f"{path}: line {number}") for number, line in lines]


def consolidate_rooms(lines: list[tuple[str, Description]]) -> list[Draft]:
    from ..naming.local import consolidate

    drafts: dict[str, Draft] = {}
    for index, (room, description) in enumerate(lines):
        if description.is_usable:
            drafts.setdefault(name_key(room), Draft(room, Tree([]), [])).sightings.append(Sighting(index, description))
    for draft in drafts.values():
        consolidate(draft)
    return list(drafts.values())


def rows_at(drafts: list[Draft], granularity: float) -> dict[int, tuple[str, str]]:
    """The zone and activity of each line that has them. A name that two rooms share is followed by the room."""
    rooms_using = Counter((node.kind, node.name) for draft in drafts for node in draft.tree.nodes.values())
    rows: dict[int, tuple[str, str]] = {}
    for draft in drafts:
        tree, names = draft.tree.at(granularity), dict[str | None, str]()
        for id, node in tree.nodes.items():
            name = tree.name(id)
            names[id] = f"{name} ({draft.room})" if rooms_using[node.kind, name] > 1 else name
        placed = (one for one in draft.sightings if one.activity in names)
        rows |= {one.id: (names.get(one.zone, draft.room), names[one.activity]) for one in placed}
    return rows


def _parse(line: str, where: str) -> tuple[str, Description]:
    try:
        fields = msgspec.convert(json.loads(line), dict[str, object])
        # Models write null where they have nothing to say, and one object without its list.
        given = {name: _BLANK.get(name, "") if value is None else value for name, value in fields.items()}
        if isinstance(objects := given.get("objects"), str):
            given["objects"] = [objects]
        one = msgspec.convert(given, _Line, strict=False)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{where}: not JSON; each line must be one whole object") from error
    except ValueError as error:
        raise InputError(f"{where}: {error}") from error
    return tidy(one.room), one.tidied()
