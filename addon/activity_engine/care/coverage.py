"""Which alerts a home's sensors cover. Only those that are covered exist."""

from collections.abc import Iterator

from msgspec.structs import replace

from .alert import APPLIANCE_KINDS
from .sensors import LIFE, WATCHFUL, Sense, Source
from .setup import Setup
from .views import Coverage, Kind
from .words import say


def coverage(setup: Setup, *, has_habits: bool) -> list[Coverage]:
    return [*_appliances(setup), *_routine(setup, has_habits), *_monitoring(setup)]


def _appliances(setup: Setup) -> Iterator[Coverage]:
    for role, kind in APPLIANCE_KINDS.items():
        rooms = _by_room([one for one, _ in setup.gauged if one.role == role])
        for room, sources in rooms.items():
            key = "covered" if setup.around(room) & setup.watchful else "covered_by_timer"
            yield Coverage(kind, room, True, say(key, name=_titles(sources)))
        unfit = {one.place for one in setup.sources if one.role == role} - rooms.keys()
        for room in sorted(unfit) or ([] if rooms or role == "appliance" else [""]):
            yield Coverage(kind, room, False, say(f"needs_{role}_sensor"))


def _routine(setup: Setup, has_habits: bool) -> Iterator[Coverage]:
    limits, life, exits = setup.limits, setup.sensing(*LIFE), setup.sensing(Sense.EXIT)
    still = _rests_on(Kind.STILL, "", life, "needs_life_sensor", limits.still_hours)
    yield (
        replace(still, reason=say("covered_in_part", name=_titles(life)))
        if still.covered and setup.sees_one_room
        else still
    )
    rooms = _by_room(setup.sensing(*WATCHFUL, Sense.BED)) if len(_by_room(life + exits)) > 1 else {}
    for room, sources in (rooms or {"": []}).items():
        limit = limits.bathroom_minutes if setup.is_bathroom(room) else limits.stay_hours
        yield _rests_on(Kind.STAY, room, sources, "needs_two_rooms", limit)
    up = setup.sensing(*WATCHFUL, Sense.CONTACT)
    yield _rests_on(Kind.UP_AT_NIGHT, "", up, "needs_life_sensor", limits.up_at_night_minutes)
    yield _rests_on(Kind.OUT_AT_NIGHT, "", life and exits, "needs_exit_sensor", limits.out_at_night_minutes)
    yield _rests_on(Kind.NOT_BACK, "", life and exits, "needs_exit_sensor", limits.out_hours)
    yield _rests_on(Kind.MISSED, "", life if has_habits else [], "needs_habits", limits.missed_minutes)


def _monitoring(setup: Setup) -> Iterator[Coverage]:
    for room, sources in (_by_room(setup.needed) or {"": []}).items():
        yield _rests_on(Kind.OFFLINE, room, sources, "needs_sensor")
    yield _rests_on(Kind.BATTERY, "", [one for one in setup.needed if one.battery], "needs_battery_sensor")


def _rests_on(kind: Kind, room: str, sources: list[Source], lacking: str, limit: float | None = 1) -> Coverage:
    if not limit or not sources:
        return Coverage(kind, room, False, say(lacking if limit else "turned_off"))
    return Coverage(kind, room, True, say("covered", name=_titles(sources)))


def _by_room(sources: list[Source]) -> dict[str, list[Source]]:
    return {room: [one for one in sources if one.place == room] for room in sorted({one.place for one in sources})}


def _titles(sources: list[Source]) -> str:
    return ", ".join(one.title for one in sources[:5]) + (", …" if sources[5:] else "")
