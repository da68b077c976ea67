"""Takes forgotten and paused time out of care's memory. Running timers stay, so that no alert starts or stops by it."""

from collections.abc import Collection
from copy import deepcopy
from math import inf

from .appliances import Use, use_key
from .clock import DAY
from .diary import OUTING
from .memory import Memory
from .people import SETTLED
from .sensors import Sense
from .setup import Setup


def forget(memory: Memory, setup: Setup, room: str, start: float, end: float, activities: Collection[str] = ()) -> None:
    """In this room, whose activities these are, or else in all. A time that must have a value becomes the end."""
    memory.occurrences = [
        one
        for one in memory.occurrences
        if not one.end or one.end < start or one.start > end or (room and one.room not in ("", room))
    ]
    _forget_days(memory, setup, {room, *activities} if room else set(), start, end)
    _forget_signs(memory, room, start, end)
    forget_uses(memory, setup, room, start, end)
    elsewhere = {one.id for one in setup.sources if room not in ("", one.place)}
    for id in memory.vitals.keys() - elsewhere:
        _blur(memory.vitals[id], start, end, "first", "heard", "changed")


def forget_uses(memory: Memory, setup: Setup, room: str, start: float = 0, end: float = inf) -> None:
    """Those that are over. One that is not is timed from when someone was last near."""
    for key in (use_key(*pair) for pair in setup.gauged if room in ("", pair[0].place)):
        if not (use := memory.uses[key]).is_under_way(memory.now) and start <= use.switched and use.start <= end:
            memory.uses[key] = Use(holds_heat=use.holds_heat)
    needed_from = min((use.start for use in memory.uses.values() if use.is_under_way(memory.now)), default=inf)
    for id, t in list(memory.signs.near.items()):
        if room in ("", id) and start <= t <= end and t < needed_from:
            del memory.signs.near[id]


def storable(memory: Memory, setup: Setup) -> Memory:
    """Without what paused rooms show, unless it has raised an alert."""
    if not setup.paused:
        return memory
    memory = deepcopy(memory)
    for room in setup.paused - {one.room for one in memory.occurrences if not one.end}:
        memory.signs.near.pop(room, None)
        for key in (use_key(*pair) for pair in setup.gauged if pair[0].place == room):
            memory.uses[key] = Use(holds_heat=memory.uses[key].holds_heat)
    for source in filter(setup.is_paused, setup.needed):
        memory.vitals[source.id].value = None
    for standing in memory.standings.values():
        standing.concerned &= bool(standing.since or standing.snoozed_until)
    return memory


def _forget_days(memory: Memory, setup: Setup, subjects: set[str], start: float, end: float) -> None:
    """Without subjects, all. An empty day stays, so that it is not recalled from what is left of its history."""
    life, clock = memory.life, setup.clock
    first, last = clock.day(max(start, 2 * DAY)).date, clock.day(end).date
    has_exit = any(one.place in subjects for one in setup.sensing(Sense.EXIT))
    for index, day in enumerate(life.days):
        if not first <= day.date <= last:
            continue
        if not subjects:
            life.days[index] = day.emptied()
            continue
        day.strike(subjects | {OUTING} if has_exit else subjects)
        minutes = [minute for parts in day.firsts.values() for minute in parts.values()]
        day.first_sign = clock.at(day.date, min(minutes)) if minutes else None
    if (has_exit or not subjects) and first <= clock.day(memory.now).date <= last:
        life.patchy_until = memory.now  # Else what was done today, or excused by an outing, would count as missed.


def _forget_signs(memory: Memory, room: str, start: float, end: float) -> None:
    """Stillness, a stay and an outing are timed from the latest signs, which the next ones replace."""
    signs = memory.signs
    signs.forgotten |= room in ("", signs.room) and start <= signs.last <= end
    if start <= signs.arrived <= end:
        signs.arrived = start  # A later time could end away mode.
    if memory.now > signs.stirred + SETTLED:
        _blur(signs, start, min(end, signs.last), "stirred", "up_since", "walked")


def _blur(holder: object, start: float, end: float, *names: str) -> None:
    for name in names:
        if (time := getattr(holder, name)) and start <= time <= end:  # Zero means "never".
            setattr(holder, name, end)
