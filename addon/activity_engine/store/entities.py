"""Keeps an entity's history its own when its id changes, or when its unit comes to be known."""

from collections.abc import Mapping, Sequence

from ..recording import Sensor, to_base
from .database import Database

_ID_COLUMNS = {"states": "entity", "watches": "entity", "signals": "sensor", "blanks": "sensor"}


def rename_sensors(database: Database, ids: Mapping[str, str]) -> None:
    """By way of ids that no sensor can have, as two entities may have swapped theirs."""
    steps = [(f"/{new}", old) for old, new in ids.items()] + [(new, f"/{new}") for new in ids.values()]
    for table, column in _ID_COLUMNS.items():
        database.sql.executemany(f"UPDATE OR REPLACE {table} SET {column} = ? WHERE {column} = ?", steps)


def adopt_units(database: Database, before: Sequence[Sensor], after: Sequence[Sensor]) -> None:
    """Numbers with no unit were stored as they came."""
    unitless = {sensor.id for sensor in before if not sensor.unit}
    database.sql.create_function("to_base", 2, to_base)
    database.sql.executemany(
        "UPDATE states SET value = to_base(value, ?) WHERE entity = ? AND typeof(value) = 'real'",
        [(sensor.unit, sensor.id) for sensor in after if sensor.id in unitless and to_base(1.0, sensor.unit) != 1],
    )
