"""Times: Unix seconds inside the engine, ISO 8601 outside."""

import re
from datetime import UTC, datetime
from functools import partial

from dateutil import parser

from sensor_bridge.errors import InputError
from sensor_bridge.frames import LATEST_TIME

_EXAMPLE = "2024-03-01T18:02:00+01:00"


def parse_time(text: str) -> float:
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        time = _parse_other_spelling(text)
    if time.tzinfo is None:
        raise InputError(f"the time {text!r} has no time zone; write it like {_EXAMPLE}")
    if not 0 <= (seconds := time.timestamp()) < LATEST_TIME:
        raise InputError(f"the time {text!r} is not between 1970 and 2100")
    return seconds


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(round(seconds, 3), UTC)


def format_time(seconds: float) -> str:
    return moment(seconds).isoformat(timespec="milliseconds")[:-6] + "Z"


def _parse_other_spelling(text: str) -> datetime:
    # dateutil would take UTC+2 for two hours behind, as POSIX does and people do not.
    spelled = re.sub(r"(GMT|UTC) ?(?=[+-])", "", text)
    # Two readings that assume different things agree only if the text leaves nothing to assume.
    parse = partial(parser.parse, tzinfos=lambda _, offset: offset)  # A name such as EST alone is no offset.
    try:
        one = parse(spelled, default=datetime.fromisoformat("2000-01-01"))
        other = parse(spelled, default=datetime.fromisoformat("2004-03-03"), dayfirst=not text[:4].isdigit())
    except (ValueError, OverflowError):
        raise InputError(f"{text[:40]!r} is not a time; write it like {_EXAMPLE}") from None
    if one != other:
        raise InputError(f"the date in {text!r} can be read in two ways; write it like {_EXAMPLE}")
    return one
