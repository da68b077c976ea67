"""The time of day on a home's own clock, which its habits follow when the clocks change."""

from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

_DAY = 86_400
_QUARTER_HOUR = 900  # Clocks change only on one.


def day_angle(t: np.ndarray, time_zone: str) -> np.ndarray:
    """In radians from midnight."""
    zone, (quarters, which) = ZoneInfo(time_zone), np.unique(t // _QUARTER_HOUR, return_inverse=True)
    clocks = (datetime.fromtimestamp(quarter * _QUARTER_HOUR, zone) for quarter in quarters.tolist())
    seconds = np.array([3600 * clock.hour + 60 * clock.minute for clock in clocks])
    return np.asarray((seconds[which] + t % _QUARTER_HOUR) * (2 * np.pi / _DAY))
