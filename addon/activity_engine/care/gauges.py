"""From a sensor's readings to whether its appliance is on."""

from dataclasses import dataclass, replace
from math import expm1, inf

from msgspec import Struct

from sensor_bridge.frames import Modality

from ..recording import name_key, to_base
from .alert import APPLIANCE_KINDS
from .clock import HOUR, MINUTE
from .sensors import CONTACTS, TOTALS, Source

_IDLE = {
    *("off", "idle", "standby", "closed", "locked", "clear", "dry", "not_running", "stopped", "stop"),
    *("inactive", "ready", "finished", "delayedstart", "pause", "paused", "program_ended", "power_off"),
}
_REST_SETTLES = 3 * HOUR
_SMOOTHING = 30.0
_SLOWEST_COOLING = 3 * HOUR  # The time constant of a closed, well insulated oven, with room to spare.
_SLOWEST_REPORTS = 11 * MINUTE


class Dial(Struct):
    """What a gauge remembers."""

    heard: float = 0.0
    level: float = 0.0
    rest: float | None = None
    smooth: float = 0.0
    mark: float = 0.0
    """The latest peak while heating, and the latest step down while cooling."""
    fell: float | None = None
    flips: float | None = None
    """When the verdict turns, unless there is news before."""


def is_on(value: float | str) -> bool:
    return value not in _IDLE if isinstance(value, str) else value > 0


@dataclass(frozen=True)
class Level:
    """On above a floor, and clear of the level at which the sensor rests: its standby draw, or the room's warmth."""

    floor: float
    margin: float = -inf
    highest_rest: float = 0.0
    scale: float = 1.0

    def read(self, dial: Dial, t: float, value: float) -> bool:
        level = value * self.scale
        if dial.rest is None:
            dial.rest = level if level <= self.highest_rest else self.highest_rest / 2
        elif dial.level <= max(self.floor, dial.rest + self.margin):
            dial.rest -= (min(dial.level, self.highest_rest) - dial.rest) * expm1((dial.heard - t) / _REST_SETTLES)
        dial.heard, dial.level = t, level
        return level > max(self.floor, dial.rest + self.margin)

    def is_stirring(self, dial: Dial) -> bool:
        """Off, but above its rest, as an oven is between two bursts of its element."""
        return self.margin > 0 and dial.level > (dial.rest or 0) + self.margin / 4


class Heat(Level):
    """On while hot and not cooling: a hob stays hot long after it is switched off."""

    def read(self, dial: Dial, t: float, value: float) -> bool:
        elapsed, dial.flips = t - dial.heard, None
        hot = super().read(dial, t, value)
        dial.smooth -= (dial.level - dial.smooth) * expm1(-elapsed / _SMOOTHING)
        excess = max(dial.smooth - (dial.rest or 0), 1)
        turn, step = max(2, 0.05 * excess), max(1, 0.03 * excess)
        if not hot:
            dial.mark, dial.fell = min(dial.smooth, dial.mark) if dial.fell else dial.smooth, dial.fell and t
            return False
        if dial.smooth < dial.mark - (step if dial.fell else turn):
            dial.mark, dial.fell = dial.smooth, t
        elif dial.smooth > dial.mark + (turn if dial.fell else 0):
            dial.mark, dial.fell = dial.smooth, None
        if dial.fell:
            # Whatever stops falling while still hot was only turned down.
            level_from = dial.fell + step / excess * _SLOWEST_COOLING
            if t < level_from:
                dial.flips = max(level_from, t + _SLOWEST_REPORTS)
                return False
        return True


class Meter(Level):
    """A running total: on while it rises by more than the floor in a minute."""

    def read(self, dial: Dial, t: float, value: float) -> bool:
        elapsed, rise = t - dial.heard, value * self.scale - dial.level
        if not rise and dial.flips:
            return True
        dial.heard, dial.level = t, value * self.scale
        running = rise * MINUTE > self.floor * elapsed and elapsed < _SLOWEST_REPORTS
        dial.flips = t + 1.5 * max(elapsed, 10) if running else None
        return running


_GAUGES: dict[tuple[str, str], Level] = {
    ("stove", "power"): Level(60, 40, 100),  # Above an oven's lamp and fan, and below a simmer.
    ("stove", "apparent_power"): Level(150, 100, 250),  # An idle induction hob draws much reactive power.
    ("stove", "current"): Level(0.6, 0.4, 1),
    ("stove", "energy"): Meter(1),
    ("stove", "water"): Meter(0.1),  # A gas meter counts the same volumes.
    ("stove", "temperature"): Heat(35, 12, 40),
    ("stove", Modality.THERMAL): Heat(22, 8, 15),  # In degrees above the room, and clear of skin.
    ("fridge", "temperature"): Heat(-5, 5, 7),
    ("fridge", Modality.THERMAL): Level(0.015, 0.015, 0.3),  # The share of the view that is cold.
    ("tap", "volume_flow_rate"): Level(0.2),
    ("tap", "water"): Meter(0.2),
    ("tap", Modality.SOUND): Level(0.99),
    ("appliance", "power"): Level(10, 8, 15),
    ("appliance", "apparent_power"): Level(20, 15, 30),
    ("appliance", "current"): Level(0.1, 0.07, 0.15),
    ("appliance", "energy"): Meter(0.2),
    ("appliance", "temperature"): Heat(35, 12, 40),
    ("appliance", "volume_flow_rate"): Level(0.2),
}
QUANTITIES = {measure for _, measure in _GAUGES}
_NOT_USE = {"battery", "voltage", "humidity", "illuminance", "signal_strength", "connectivity", "tamper", "problem"}


def gauge_for(source: Source) -> Level | None:
    """None if this sensor cannot tell whether its appliance is on, as a fridge's power cannot tell of its door."""
    if source.role not in APPLIANCE_KINDS:
        return None
    if not source.is_entity:
        return _GAUGES.get((source.role, source.modality))
    measure = source.measure
    if source.above is not None and measure not in TOTALS:
        floor = to_base(source.above, source.unit)
        return Heat(floor, highest_rest=floor - 5) if measure == "temperature" else Level(floor)
    if measure in _NOT_USE or (source.role == "stove" and measure in CONTACTS):
        return None
    if source.role == "fridge" and measure != "temperature":
        return Level(0) if measure in CONTACTS or (source.is_binary and not measure) else None
    if source.domain in ("binary_sensor", "switch") or measure not in QUANTITIES:
        # A state or a setting. What has some other unit needs the user's own threshold.
        return None if source.unit else Level(0)
    scale = 1e3 if not source.unit and "kw" in source.terms else 1.0
    if units := TOTALS.get(measure):
        scale = units.get(name_key(source.unit), next(iter(units.values())))
    gauge = _GAUGES.get((source.role, measure))
    return gauge and replace(gauge, scale=scale)
