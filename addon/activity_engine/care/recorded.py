"""Sets care up for a recording, doing what a user would do in the options."""

from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np
from msgspec.structs import asdict, replace

from sensor_bridge.errors import InputError

from ..features import History
from .alert import APPLIANCE_KINDS
from .gauges import gauge_for
from .roles import guess_room, propose
from .sensors import Source
from .settings import Role
from .setup import overlaid

_SURELY_WATTS = 100


def sources_in(history: History, known: Sequence[Source]) -> list[Source]:
    """The recording's sensors. What a home knows of them stands, and roles are proposed only if it has chosen none."""
    own = {sensor.id: Source(**asdict(sensor)) for sensor in history.sensors}
    for one in own.values():
        if one.role not in (roles := get_args(Role)):
            raise InputError(f"{one.id} has the unknown role {one.role!r}; use one of {', '.join(roles[1:])}")
    ours = [one for one in known if one.id in own or one.id in history.states]
    sources = [overlaid(own.get(one.id, one), one) for one in ours]
    sources += [one for id, one in own.items() if all(id != other.id for other in ours)]
    if not any(one.role for one in known):
        taken = {one.role for one in sources if one.role in ("bed", "exit") or gauge_for(one)}
        proposed = [one for one in propose(sources) if one.role not in taken]
        sources = [one for one in sources if all(one.id != other.id for other in proposed)] + proposed
    rooms = {one.room for one in sources}
    return [_completed(one, history, rooms) for one in sources]


def doubts(sources: Sequence[Source], history: History) -> Iterator[str]:
    for one in sources:
        if one.role in APPLIANCE_KINDS and not gauge_for(one):
            yield f"{one.id} cannot show whether the {one.role} is {'open' if one.role == 'fridge' else 'on'}."
        elif one.role == "stove" and one.measure == "power" and not one.unit and _is_faint(one, history):
            yield f"{one.id} has no unit, so it is read as watts and is never on. Give its unit in sensors.csv."


def _completed(source: Source, history: History, rooms: set[str]) -> Source:
    room = source.room or guess_room(source)
    if not source.room and len(rooms) > 1:
        room = next((one for one in rooms if one.casefold() == room), "")
    batteries = [id for id in history.states if (stem := _battery_of(id)) and f"{source.id}_".count(f".{stem}_")]
    source = replace(source, room=room, battery=source.battery or max(batteries, key=len, default=""))
    if source.role not in ("stove", "tap", "appliance") or source.measure or source.unit or source.above is not None:
        return source
    low, high = _range(source, history)
    if high >= _SURELY_WATTS and source.role != "tap":
        return replace(source, unit="W")
    # A bare voltage from a burner or a pipe means nothing but against its own range.
    return replace(source, above=low + 0.2 * (high - low) if high > 1.1 * low else high) if high else source


def _is_faint(source: Source, history: History) -> bool:
    return "kw" not in source.terms and 0 < _range(source, history)[1] < 20


def _battery_of(id: str) -> str:
    stem, found, ending = id.partition(".")[2].rpartition("_battery")
    return stem if found and ending in ("", "_level", "_low", "_percentage") else ""


def _range(source: Source, history: History) -> tuple[float, float]:
    log = history.states.get(source.id)
    numbers = log.numbers[~np.isnan(log.numbers)] if log else np.empty(0)
    return (float(numbers.min()), float(numbers.max())) if len(numbers) else (0, 0)
