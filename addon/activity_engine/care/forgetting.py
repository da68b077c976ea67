"""Takes a span out of care's memory. What is under way goes on, so that no alert starts or stops because of it."""

from .alert import ROUTINE_KINDS
from .appliances import Use
from .clock import DAY, Clock
from .memory import Memory
from .people import Signs


def forget(memory: Memory, room: str, start: float, end: float, clock: Clock) -> None:
    """In this room, or else in all. A time that must have some value becomes the span's end."""
    memory.occurrences = [
        one
        for one in memory.occurrences
        if not one.end or one.end < start or one.start > end or (room and one.room not in ("", room))
    ]
    _forget_days(memory, start, end, clock)
    _forget_nearness(memory, room, start, end)
    if not any(one.kind in ROUTINE_KINDS and not one.end for one in memory.occurrences):
        _forget_signs(memory, room, start, end)
    for vital in memory.vitals.values():
        _blur(vital, start, end, "first", "heard", "changed")
    for key, use in memory.uses.items():
        if not use.is_under_way(memory.now) and start <= use.switched and use.start <= end:
            memory.uses[key] = Use(holds_heat=use.holds_heat)


def _forget_days(memory: Memory, start: float, end: float, clock: Clock) -> None:
    """An empty day stays, so that it is not recalled from what is left of its history."""
    life, first, last = memory.life, clock.day(max(start, 2 * DAY)).date, clock.day(end).date
    life.days = [day.emptied() if first <= day.date <= last else day for day in life.days]
    if first <= clock.day(memory.now).date <= last:
        life.patchy_until = memory.now  # Else all that was done today would count as missed.


def _forget_nearness(memory: Memory, room: str, start: float, end: float) -> None:
    """An appliance that is on is timed from when someone was last near it."""
    in_use = [use.start for use in memory.uses.values() if use.is_under_way(memory.now)]
    needed_from, near = min(in_use, default=float("inf")), memory.signs.near
    for id, t in list(near.items()):
        if room in ("", id) and start <= t <= end and t < needed_from:
            del near[id]


def _forget_signs(memory: Memory, room: str, start: float, end: float) -> None:
    signs = memory.signs
    if room in ("", signs.room) and start <= signs.last <= end:
        memory.signs = Signs(near=signs.near, left=signs.left, cleaning=signs.cleaning, lived_hours=signs.lived_hours)
        memory.life.watched_from = memory.now
    else:
        _blur(signs, start, min(end, signs.last), "entered", "arrived", "stirred", "up_since", "walked")


def _blur(holder: object, start: float, end: float, *names: str) -> None:
    for name in names:
        if (time := getattr(holder, name)) and start <= time <= end:  # Zero means "never".
            setattr(holder, name, end)
