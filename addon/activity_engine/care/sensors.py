"""What a sensor measures and what it says of people, as far as its description tells."""

import re
from enum import Enum, auto
from functools import cached_property

from sensor_bridge.frames import Modality

from ..recording import WHOLE_HOME, Sensor, name_key

TOTALS = {
    "energy": {"kwh": 1e3, "wh": 1.0, "mwh": 1e6},
    "water": {"l": 1.0, "ml": 1e-3, "m3": 1e3, "gal": 3.785, "ft3": 28.32, "ccf": 2832.0},
}
"""Watt-hours or litres in each unit of a running total, the usual one first."""
_MEASURES = {"w": "power", "va": "apparent_power", "a": "current", "°c": "temperature", "l/min": "volume_flow_rate"}
_MEASURES |= {unit: measure for measure, units in TOTALS.items() for unit in units}
_SPELLINGS = (
    "power watts w kw, current, temperature temp, energy kwh, volume_flow_rate flow, heat, running compressor, "
    "motion pir movement, occupancy presence occupied mmwave person, door, window, opening open contact, "
    "battery, voltage, humidity, illuminance, moisture leak, tamper, problem, connectivity"
)
_CLASS_WORDS = {word: words.split()[0] for words in _SPELLINGS.split(",") for word in words.split()}
CONTACTS = {"door", "garage_door", "window", "opening"}
_NOT_RESIDENTS = {
    *("car", "vehicle", "bicycle", "cat", "dog", "pet", "bird", "animal"),
    *("outdoor", "outside", "garden", "yard", "porch", "driveway", "doorbell", "mailbox"),
}
_WORKED_BY_HAND = {"flush", "toilet", "kettle", "toaster", "microwave"}


class Sense(Enum):
    """How a sensor shows people. Lights, switches and media players do not: automations work them too."""

    MOTION = auto()
    PRESENCE = auto()
    BED = auto()
    CONTACT = auto()
    EXIT = auto()
    SOUND = auto()
    """Shows that someone is near, but is no sign of life: it may be the radio."""

    def shows_life(self, *, on: bool) -> bool:
        """Whether a change to this state is a sign. Motion and presence sensors let go when their time is up."""
        return self is not Sense.SOUND and (on or self not in WATCHFUL)


WATCHFUL = (Sense.MOTION, Sense.PRESENCE)
"""Those that can tell an empty room from an occupied one."""
LIFE = (*WATCHFUL, Sense.BED, Sense.CONTACT)
"""Those that show life indoors."""


class Source(Sensor, frozen=True, dict=True):
    """A sensor, with what the user has said of it in `Watched`."""

    battery: str = ""
    minutes: float | None = None
    above: float | None = None

    @property
    def place(self) -> str:
        return self.room or WHOLE_HOME

    @property
    def is_entity(self) -> bool:
        return self.modality is Modality.STATE

    @property
    def is_binary(self) -> bool:
        return self.domain in ("binary_sensor", "input_boolean", "") and not self.unit

    @cached_property
    def terms(self) -> list[str]:
        return words_of(f"{self.name} {self.id.rpartition('.')[2]}")

    @cached_property
    def measure(self) -> str:
        """Its device class. A history export has none, but entity ids usually end in one."""
        named = (_CLASS_WORDS[word] for word in reversed(self.terms) if word in _CLASS_WORDS)
        return _MEASURES.get(name_key(self.base_unit)) or self.device_class or next(named, "")

    @cached_property
    def sense(self) -> Sense | None:
        if not self.is_entity:
            # A watch moves anywhere, and may lie on its charger.
            return {Modality.IMU: None, Modality.SOUND: Sense.SOUND}.get(self.modality, Sense.PRESENCE)
        if self.role in ("bed", "exit"):
            return Sense[self.role.upper()]
        if self.role in ("stove", "tap", "appliance") or _NOT_RESIDENTS & {*self.terms, *words_of(self.room)}:
            return None
        if self.domain == "event":
            return Sense.CONTACT if self.device_class == "button" else None
        if not self.is_binary and not (self.domain in ("sensor", "") and self.device_class):
            return None
        if (measure := self.measure) in ("motion", "occupancy", "presence"):
            return Sense.MOTION if measure == "motion" else Sense.PRESENCE
        by_hand = measure in ("", "running") and not _WORKED_BY_HAND.isdisjoint(self.terms)
        unnamed_door = self.role == "fridge" and not measure
        is_contact = measure in CONTACTS or by_hand or unnamed_door
        return Sense.CONTACT if is_contact else None


def mentions(text: str, words: str) -> bool:
    return not set(words.split()).isdisjoint(words_of(text))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name_key(text))
