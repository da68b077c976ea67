"""The `alerts` command."""

from pathlib import Path
from typing import Annotated

import typer

from sensor_bridge.errors import InputError
from sensor_bridge.tables import show_table

from ..care import ACTIVITY, Occurrence, Setup, activities_in, replay
from ..care.recorded import doubts, sources_in
from ..recording import WHOLE_HOME, format_time
from ..routines import Routines
from ..settings import Settings
from .access import open_home
from .arguments import Source, read_history
from .known import as_known
from .output import progress, say


def alerts(
    recording: Source,
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Use this home's settings and routines.")] = None,
    time_zone: Annotated[str, typer.Option(help="The home's, if not UTC or the one in its settings.")] = "",
) -> None:
    """List the alerts that a recording would have raised."""
    try:
        Settings(time_zone=time_zone or "UTC")
    except ValueError as error:
        raise InputError(str(error)) from error
    history, routines, models = read_history(recording), Routines(Setup([]), []), {}
    if data:
        with open_home(data) as home, progress("Recalling routines") as report:
            routines = home.routines()
            if any(id.startswith(ACTIVITY) for day in routines.days for id in day.firsts):
                models = home.knowledge(report).models
    ours = routines.setup
    # Batteries are among the states that recognition leaves out.
    history.states |= as_known(history, ours.sources).states
    try:
        sources = sources_in(history, ours.sources)
    except InputError as error:
        raise InputError(f"{recording / 'sensors.csv'}: {error}") from error
    for doubt in doubts(sources, history):
        say(doubt)
    setup = Setup(sources, ours.limits, time_zone or ours.time_zone, ours.names)
    with progress("Replaying"):
        watch = replay(setup, history, routines.days, activities_in(history, models))
    show_table(["start", "end", "room", "alert", "reason"], list(map(_row, watch.memory.occurrences)))
    roles = ", ".join(f"{one.id} ({one.role})" for one in sources if one.role)
    say(f"Roles: {roles or 'none; give them in a role column of sensors.csv'}. Time zone: {setup.time_zone}.")


def _row(alert: Occurrence) -> tuple[str, ...]:
    end = format_time(alert.end) if alert.end else ""
    return format_time(alert.start), end, alert.room or WHOLE_HOME, alert.kind, alert.reason.text
