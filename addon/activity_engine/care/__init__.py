"""Alerts: rules on event time, the same for a live home and for a recording."""

from .alert import Occurrence
from .coverage import coverage
from .diary import DAYS_KEPT, Day
from .feed import Feed, Reading
from .memory import Memory
from .replay import activities_in, recall, replay
from .roles import propose
from .settings import CareSettings, Limits, Watched
from .setup import ACTIVITY, Setup, sources_of
from .views import CareView, Kind
from .watch import Watch

__all__ = [
    "ACTIVITY",
    "DAYS_KEPT",
    "CareSettings",
    "CareView",
    "Day",
    "Feed",
    "Kind",
    "Limits",
    "Memory",
    "Occurrence",
    "Reading",
    "Setup",
    "Watch",
    "Watched",
    "activities_in",
    "coverage",
    "propose",
    "recall",
    "replay",
    "sources_of",
]
