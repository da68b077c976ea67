"""Proposes what sensors are for, from their names and device classes. The user confirms."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from sensor_bridge.frames import Modality

from ..recording import why_useless
from ..recording.room_words import KITCHEN
from .gauges import gauge_for
from .sensors import CONTACTS, Source, mentions

_NAMES = {
    "stove": "stove stovetop hob cooker cooktop burner burners oven hotplate induction range "
    "herd kochfeld backofen fornuis kookplaat cuisinière",
    "fridge": "fridge refrigerator freezer kühlschrank kuhlschrank kuehlschrank gefrierschrank koelkast frigo",
    "tap": "tap faucet sink basin water wasserhahn kraan robinet",
    "appliance": "iron straightener straighteners curler bügeleisen",
    "bed": "bed mattress bett",
    "exit": "front back main maindoor frontdoor backdoor entrance entry exit patio outside outer "
    "haustür haustur voordeur",
}
_SOMETHING_ELSE = {
    "stove": "hood extractor fan light lamp led microwave clock timer lock child target setpoint set rice slow wood "
    "pellet extender car remote connected wifi",
    "fridge": "target setpoint set mode filter light",
    "tap": "heater heating boiler pump leak garden irrigation pool tank softener filter level",
    "appliance": "",
    "bed": "",
    "exit": "bedroom bathroom cupboard cabinet closet wardrobe car window",
}
_MEASURES = {
    "stove": {"", "enum", "power", "apparent_power", "current", "temperature", "heat", "running"},
    "fridge": {"", "temperature", *CONTACTS},
    "tap": {"", "volume_flow_rate", "water", "running"},
    "appliance": {"power", "apparent_power", "current"},
    "bed": {"", "occupancy", "presence"},
    "exit": {"door", "opening"},
}
_STATES = {"state", "status", "on", "active", "sensor", "left", "right"}
_ROOMS = "kitchen bedroom bathroom toilet living lounge dining hall hallway landing office study garage utility"


def propose(sources: Iterable[Source]) -> list[Source]:
    """Each sensor that has no role, once for each role that suits it."""
    return [replace(one, role=role) for one in sources if not one.role for role in _roles(one)]


def guess_room(source: Source) -> str:
    """For a history export, which does not say."""
    named = (word for word in source.terms if word in _ROOMS.split())
    return next(named, "kitchen" if source.role in ("stove", "fridge") else "")


def _roles(source: Source) -> Iterator[str]:
    if source.modality is Modality.THERMAL and mentions(f"{source.name} {source.id} {source.room}", KITCHEN):
        yield from ("stove", "fridge")
    elif source.modality is Modality.SOUND:
        yield "tap"
    elif source.is_entity and source.domain in ("sensor", "binary_sensor", "switch", ""):
        yield from [role for role in _NAMES if _suits(source, role)][:1]


def _suits(source: Source, role: str) -> bool:
    terms, measure = set(source.terms), source.measure
    if not terms.isdisjoint(_SOMETHING_ELSE[role].split()) or why_useless(source):
        return False
    if measure == "volume_flow_rate":
        return role == "tap"
    if terms.isdisjoint(_NAMES[role].split()):
        return False
    # With no class to go by, the name must leave nothing else that it could be.
    endings = {*_NAMES[role].split(), *_STATES} - {"range", "water"}
    if measure in ("", "enum") and (source.unit or source.terms[-1] not in endings):
        return False
    if role == "bed" and not source.is_binary:
        return False
    return measure in _MEASURES[role] and (role in ("bed", "exit") or bool(gauge_for(replace(source, role=role))))
