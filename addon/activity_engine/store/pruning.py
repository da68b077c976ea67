"""Keeps the database under its cap by dropping the oldest history. What answers need stays."""

import heapq
from collections.abc import Iterator
from operator import itemgetter
from sqlite3 import Connection

import numpy as np

from ..features import MEMORY, Spans

_MINUTE, _DAY = 60, 86_400
_MARGIN = 2 * _MINUTE
_FULL, _ROOMY = 0.95, 0.9  # The rest is for the journal and the cache. Making room is slow, so it is done seldom.

# States are indexed by entity and then by time. Naming the entities saves reading them all.
_NEXT_STATE = """
    SELECT min((SELECT min(t) FROM states WHERE entity = known.entity AND t >= ?))
    FROM (SELECT DISTINCT entity FROM watches) AS known"""
# A day's states go together, but for each entity's last, which may hold for long after.
_DROP_STATES = """
    DELETE FROM states WHERE entity IN (SELECT entity FROM watches) AND t >= ?1 AND t < ?2
    AND t < (SELECT max(t) FROM states AS later WHERE later.entity = states.entity AND later.t < ?2)"""

_Step = tuple[float, str, tuple[float, ...]]
"""The end of some history, and the statement and values that drop it."""


def prune(sql: Connection, cap: int) -> None:
    if _size(sql) <= _FULL * cap:
        return
    start, end = np.array(sql.execute("SELECT start, end FROM answers").fetchall()).reshape(-1, 2).T
    days, minutes = _days(sql, Spans.merged(start - MEMORY, end + _MARGIN)), _minutes(sql, Spans.merged(start, end))
    for _, statement, values in heapq.merge(days, minutes, key=itemgetter(0)):
        sql.execute(statement, values)
        if _size(sql) <= _ROOMY * cap:
            return


def _size(sql: Connection) -> int:
    pages, free, size = (
        sql.execute(f"PRAGMA {n}").fetchone()[0] for n in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * size)


def _days(sql: Connection, needed: Spans) -> Iterator[_Step]:
    """Of states, but for the latest."""
    (first,) = sql.execute(_NEXT_STATE, (-np.inf,)).fetchone()
    while first is not None:
        start = first // _DAY * _DAY
        (first,) = sql.execute(_NEXT_STATE, (end := start + _DAY,)).fetchone()
        if first is not None and not ((needed.start < end) & (needed.end > start)).any():
            yield end, _DROP_STATES, (start, end)


def _minutes(sql: Connection, answered: Spans) -> Iterator[_Step]:
    starts, rows = np.fromiter(sql.execute("SELECT start, rowid FROM signals ORDER BY start"), (int, 2)).T
    spare = np.minimum(answered.since(starts), answered.until(starts)) >= _MARGIN
    for start, row in zip(starts[spare], rows[spare], strict=True):
        yield start + _MINUTE, "DELETE FROM signals WHERE rowid = ?", (int(row),)
