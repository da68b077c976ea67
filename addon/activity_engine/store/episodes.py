"""Reads the episodes that have ended."""

from ..episodes import Episode, Reason
from .database import Database


def episodes_between(database: Database, start: float, end: float) -> list[Episode]:
    query = "SELECT id, room, activity, zone, start, end, reason FROM episodes WHERE end > ? AND start < ?"
    return [
        Episode(id, room, activity, zone, began, ended, Reason(reason))
        for id, room, activity, zone, began, ended, reason in database.sql.execute(query, (start, end))
    ]


def last_ends(database: Database) -> dict[str, float]:
    """By activity."""
    return dict(database.sql.execute("SELECT activity, max(end) FROM episodes GROUP BY activity"))
