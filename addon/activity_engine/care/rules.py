"""Gives each covered alert its rule."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from .alert import APPLIANCE_KINDS, Concern, Rule
from .appliances import Appliance
from .coverage import coverage
from .health import Health, low_batteries, offline
from .routine import Routine
from .setup import Setup
from .views import Kind
from .worries import Worries


def make_rules(setup: Setup, appliances: list[Appliance], sensors: list[Health], routine: Routine) -> Iterator[Rule]:
    worries = Worries(routine)
    for one in coverage(setup, has_habits=bool(routine.expected)):
        kind, room = one.kind, one.room
        if not one.covered:
            continue
        here = [it for it in appliances if (APPLIANCE_KINDS[it.source.role], it.source.place) == (kind, room)]
        if kind is Kind.APPLIANCE:
            yield from (Rule(f"{kind}:{it.source.id}", kind, room, it.concerns, it.source.title) for it in here)
            continue
        rules: dict[Kind, Callable[[float], Iterable[Concern]]] = {
            Kind.STILL: worries.still,
            Kind.STAY: partial(worries.stay, room),
            Kind.UP_AT_NIGHT: worries.up_at_night,
            Kind.OUT_AT_NIGHT: worries.out_at_night,
            Kind.NOT_BACK: worries.not_back,
            Kind.MISSED: worries.missed,
            Kind.OFFLINE: partial(offline, [it for it in sensors if it.source.place == room]),
            Kind.BATTERY: partial(low_batteries, sensors),
        }
        yield Rule(f"{kind}:{room}" if room else str(kind), kind, room, rules.get(kind, partial(_any_of, here)))
    if setup.needed:
        yield Rule(str(Kind.PAUSED), Kind.PAUSED, "", partial(_paused, setup))


def _any_of(appliances: Sequence[Appliance], now: float) -> list[Concern]:
    return [concern for appliance in appliances for concern in appliance.concerns(now)]


def _paused(setup: Setup, now: float) -> Iterator[Concern]:
    if setup.paused:
        yield Concern(0, now, "paused", {"room": ", ".join(sorted(map(setup.name, setup.paused)))})
