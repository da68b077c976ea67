"""Says where and when a moment was, and what the sensors showed."""

from datetime import datetime, timedelta

from .clues import Clue

_MOST_CLUES = 6
_KNOWN_BY_WEEKDAY = timedelta(days=6)


def summarise(
    place: str, start: datetime, end: datetime, clues: list[Clue], seen_by: list[str], heard: list[str]
) -> str:
    weightiest = sorted(clues, key=lambda clue: -clue.weight)[:_MOST_CLUES]
    parts = list(dict.fromkeys(clue.text for clue in clues if clue in weightiest))
    if len(clues) > _MOST_CLUES:
        parts.append(f"{len(clues) - _MOST_CLUES} more")
    if heard:
        parts.append(f"heard {' and '.join(heard)}")
    elif seen_by:
        parts.append(f"someone sensed by {', '.join(seen_by)}")
    return f"{place}, {_when(start, end)}: {', '.join(parts) or 'all quiet'}"


def _when(start: datetime, end: datetime) -> str:
    today, day = datetime.now(start.tzinfo).date(), f"{start:%A}"
    if not timedelta() <= today - start.date() <= _KNOWN_BY_WEEKDAY:
        day += f" {start.day} {start:%B}" + (f" {start.year}" if start.year != today.year else "")
    clock = "%H:%M" if end.timestamp() - start.timestamp() >= 60 else "%H:%M:%S"
    # UTC is what a home has until it is told its time zone.
    return f"{day} {start:{clock}}\N{EN DASH}{end:{clock}}" + (" UTC" if str(start.tzinfo) == "UTC" else "")
