"""From frames and states to the numbers that describe a room at each tick.

frames → a reader's values per frame → signals per tick (what is stored) → features over windows
"""

from .arrays import steps
from .history import History, digest
from .layout import Layout, survey
from .matrix import matrix
from .observer import CONTEXT, ELSEWHERE, MEMORY, VISIT_GAP, Blocks, Observer
from .occupied import LEAD_IN, occupied_time
from .places import find_places
from .profiles import Evidence
from .readers import READERS
from .signals import TICK, Signals
from .spans import Spans
from .summariser import Summariser
from .tracks import GRACE
from .windows import WINDOW

__all__ = [
    "CONTEXT",
    "ELSEWHERE",
    "GRACE",
    "LEAD_IN",
    "MEMORY",
    "READERS",
    "TICK",
    "VISIT_GAP",
    "WINDOW",
    "Blocks",
    "Evidence",
    "History",
    "Layout",
    "Observer",
    "Signals",
    "Spans",
    "Summariser",
    "digest",
    "find_places",
    "matrix",
    "occupied_time",
    "steps",
    "survey",
]
