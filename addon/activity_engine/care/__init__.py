"""Alerts: rules on event time, the same for a live home and for a recording."""

from .settings import CareSettings, Limits, Watched
from .views import AlertView, CareView, Coverage, Kind, SensorHealth, Summary
from .words import Words

__all__ = [
    "AlertView",
    "CareSettings",
    "CareView",
    "Coverage",
    "Kind",
    "Limits",
    "SensorHealth",
    "Summary",
    "Watched",
    "Words",
]
