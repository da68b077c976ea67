"""Numbers are kept in one unit for each quantity, so that a meter in kW reads like one in W."""

from typing import NamedTuple, TypeVar

import numpy as np

Numbers = TypeVar("Numbers", float, np.ndarray)


class _Unit(NamedTuple):
    base: str
    scale: float = 1
    zero: float = 0


_GALLON, _CUBIC_FOOT = 3.785411784, 28.316846592
_SCALES: dict[str, dict[str, float]] = {
    "W": {"mW": 0.001, "kW": 1000, "MW": 1e6, "BTU/h": 0.29307107},
    "VA": {"mVA": 0.001, "kVA": 1000},
    "A": {"mA": 0.001},
    "m": {"mm": 0.001, "cm": 0.01, "km": 1000, "in": 0.0254, "ft": 0.3048, "yd": 0.9144, "mi": 1609.344},
    "m/s": {"mm/s": 0.001, "cm/s": 0.01, "in/s": 0.0254, "ft/s": 0.3048, "km/h": 1 / 3.6, "mph": 0.44704, "kn": 0.5144},
    "L/min": {
        "mL/s": 0.06,
        "L/s": 60,
        "L/h": 1 / 60,
        "m³/s": 60_000,
        "m³/min": 1000,
        "m³/h": 1000 / 60,
        "gal/min": _GALLON,
        "gal/h": _GALLON / 60,
        "gal/d": _GALLON / 1440,
        "ft³/min": _CUBIC_FOOT,
    },
    "kg": {"g": 0.001, "lb": 0.45359237, "st": 6.35029318},
    "°C": {},
}
_UNITS = {name: _Unit(base, scale) for base, units in _SCALES.items() for name, scale in (units | {base: 1}).items()}
_UNITS |= {"°F": _Unit("°C", 5 / 9, 32), "K": _Unit("°C", 1, 273.15)}
# As typed by hand. Only mW and MW need their case.
_TYPED = {name.lower().replace("³", "3").lstrip("°"): unit for name, unit in _UNITS.items() if name != "MW"}


def base_unit(unit: str) -> str:
    return _find(unit).base


def to_base(numbers: Numbers, unit: str) -> Numbers:
    _, scale, zero = _find(unit)
    converted: Numbers = (numbers - zero) * scale
    return converted


def _find(unit: str) -> _Unit:
    return _UNITS.get(unit) or _TYPED.get(unit.lower().replace("³", "3").lstrip("°º"), _Unit(unit))
