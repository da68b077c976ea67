"""The JSON messages that Sensor Logger pushes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec

from sensor_bridge.drivers.sensor_logger.motion import COLUMNS, Series
from sensor_bridge.errors import InputError


class _Reading(msgspec.Struct):
    name: str
    time: float = 0
    values: Any = None


class Push(msgspec.Struct, rename="camel"):
    payload: list[_Reading]
    message_id: int = 0
    session_id: str = ""


def decode_push(body: bytes) -> Push:
    try:
        return msgspec.json.decode(body, type=Push)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a Sensor Logger push: {error}") from error


def series_of(pushes: Iterable[Push]) -> dict[str, Series]:
    """The motion sensors' readings. Those that lack an axis are left out."""
    rows = defaultdict(list)
    for push in pushes:
        for reading in push.payload:
            if columns := COLUMNS.get(name := reading.name.replace(" ", "")):
                try:
                    row = [reading.time, *(float(reading.values[column]) for column in columns)]
                except (KeyError, TypeError, ValueError, OverflowError):
                    continue
                rows[name].append(row)
    return {name: Series.of(table) for name, table in rows.items()}
