"""The `evaluate` command."""

import time

import msgspec

from sensor_bridge.errors import InputError
from sensor_bridge.tables import show_table

from ..evaluation import Figure, figures
from ..learning import Report
from .access import LocalHome, ServedHome, open_home
from .arguments import Data
from .output import progress, say

_COLUMNS = [name for name in Figure.__struct_fields__ if name not in ("id", "sensor")]
_POLL_SECONDS = 0.5


def evaluate(data: Data) -> None:
    """Test each activity on held-out visits, for each set of sensors and each λ."""
    with open_home(data) as home, progress("Evaluating") as report:
        rows = _local(home, report) if isinstance(home, LocalHome) else _served(home, report)
    cells = [[getattr(row, name) for name in _COLUMNS] for row in rows]
    show_table(_COLUMNS, [["" if cell is None else str(cell) for cell in row] for row in cells])
    if not rows:
        say("There is nothing to evaluate yet: answer some questions first.")
    elif any(row.reliability is None for row in rows):
        say("An empty reliability means that too few answers have data from those sensors to hold any out.")


def _local(home: LocalHome, report: Report) -> list[Figure]:
    from ..evaluation import running  # scikit-learn takes a second to import.

    outline = home.outline()
    return figures(running.evaluate(home, report), outline.tree, outline.settings.granularity)


def _served(home: ServedHome, report: Report) -> list[Figure]:
    from ..live.evaluator import EvaluationView  # The other commands start faster without the live engine.

    home.request("evaluation", b"")
    while (view := msgspec.json.decode(home.request("evaluation"), type=EvaluationView)).progress is not None:
        report(view.progress)
        time.sleep(_POLL_SECONDS)
    if view.problem or view.time is None:
        raise InputError(view.problem or "the evaluation was stopped, because something was forgotten meanwhile")
    return view.figures
