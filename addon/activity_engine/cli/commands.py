"""The commands. Each reads and checks all its input before it touches the home."""

import logging
from pathlib import Path
from typing import Annotated, Literal

import typer

from sensor_bridge.errors import InputError
from sensor_bridge.tables import show_table

from ..answers import read_answers
from ..features import History, Layout, occupied_time
from ..home import DATABASE
from ..learning import Knowledge
from ..moments import MOST_QUESTIONS
from ..recogniser import Reliability
from ..recording import by_room, format_time, read_recording
from ..sound import listening_rooms, replay_room
from ..tree import Kind, Tree
from .access import ServedHome, open_home
from .alerts import alerts
from .arguments import Data, Source, read_history
from .evaluation import evaluate
from .group import group
from .known import as_known
from .listening import listen
from .output import progress, say

TimeZone = Annotated[str | None, typer.Option(metavar="ZONE", help="The home's, such as Europe/Berlin.")]

app = typer.Typer(
    help="Find, name and recognise the activities in a home.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.command()
def serve(
    data: Data,
    port: Annotated[int, typer.Option(min=0, max=65_535)] = 8099,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Run the engine."""
    import asyncio

    from ..server.serving import serve  # The other commands start faster without aiohttp.

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    asyncio.run(serve(data, host, port))


@app.command("import")
def import_recording(recording: Source, data: Data, time_zone: TimeZone = None) -> None:
    """Add a recording to the home's history."""
    read = read_history(recording)
    with open_home(data, create=True) as home, progress("Storing"):
        history = occupied_time(as_known(read, home.sensors()))
        if not by_room(history.sensors):
            raise InputError(f"{recording}: none of its entities tells of people; `inputs` says why")
        if time_zone:
            home.configure({"time_zone": time_zone})
        home.import_history(history)
    say(f"Imported {len(history.sensors)} sensors, {format_time(history.start)} to {format_time(history.end)}.")
    if left_out := len(read.states.keys() - history.states.keys()):
        say(f"Left out {left_out} entities that say nothing about people; `inputs` lists them.")


@app.command()
def inputs(recording: Source) -> None:
    """List a recording's sensors: those that would be learned from, and why each other is left out."""
    with progress("Reading"):
        found = read_recording(recording)
    used = [(sensor.id, sensor.room, "") for sensor in found.sensors]
    show_table(["id", "room", "left_out"], used + [(id, "", why) for id, why in sorted(found.left_out.items())])


@app.command()
def questions(data: Data, count: Annotated[int, typer.Option(min=0, max=MOST_QUESTIONS)] = 10) -> None:
    """List the moments that are most worth naming next."""
    with open_home(data) as home, progress("Finding key moments") as report:
        found = home.questions(count, report)
    rows = [(format_time(q.start), format_time(q.end), q.room, q.summary, " / ".join(q.suggestions)) for q in found]
    show_table(["start", "end", "room", "summary", "suggestions"], rows)
    if len(found) < count:
        say("There is nothing more to ask about until there is more history.")


@app.command()
def answer(file: Annotated[Path, typer.Argument(help="CSV of start,end,room,zone,activity.")], data: Data) -> None:
    """Learn from answers, and list what is now known."""
    answers = read_answers(file)
    with open_home(data) as home, progress("Learning") as report:
        try:
            home.answer(answers)
        except InputError as error:
            raise InputError(f"{file}: {error}") from error
        knowledge = home.knowledge(report)
    show_table(["room", "activity", "answers", "reliability", "note"], _standing(knowledge))
    say(f"Stored {len(answers)} answers.")
    for room, model in knowledge.models.items():
        if model.unusable_answers:
            say(f"{room}: no sensor data is stored for {model.unusable_answers} of its answers. Check their times.")


@app.command()
def recognize(recording: Source, data: Data) -> None:
    """List a recording's episodes as the entities would have shown them."""
    history = read_history(recording)
    knowledge = Knowledge([], {})
    if (data / DATABASE).exists() or not listening_rooms({}, history):  # Sounds need no home.
        with open_home(data) as home, progress("Loading models") as report:
            knowledge, history = home.knowledge(report), as_known(history, home.sensors())
    tree, rows = Tree(knowledge.nodes), []
    rooms = listening_rooms(knowledge.models, history)
    for room in sorted({node.room for node in knowledge.nodes} - knowledge.models.keys()):
        say(f"{room}: what was taught is kept, but this room has no sensors now.")
    if rooms:
        _check_sensors(recording, history, [model.layout for _, model in rooms])
    if not any(model.recogniser for _, model in rooms):
        say("Nothing has been learned yet: answer some questions first.")
    with progress("Recognising") as report:
        for done, (room, model) in enumerate(rooms):
            for start, end, activity, zone in replay_room(room, model, history, tree):
                rows.append((format_time(start), format_time(end), room, tree.name(zone), tree.name(activity)))
                report((done + (end - history.start) / (history.end - history.start)) / len(rooms))
    show_table(["start", "end", "room", "zone", "activity"], sorted(rows))


@app.command()
def backup(step: Literal["begin", "end"], data: Data) -> None:
    """Between the two steps, a running engine's data folder can be copied file by file."""
    with open_home(data) as home:
        if isinstance(home, ServedHome):
            home.request(f"backup/{step}", b"")


app.command()(evaluate)
app.command()(listen)
app.command()(alerts)
app.command()(group)


def _check_sensors(path: Path, history: History, layouts: list[Layout]) -> None:
    if not {id for layout in layouts for id in layout.sensors} & {sensor.id for sensor in history.sensors}:
        raise InputError(f"{path}: has none of the sensors that this home was taught with")
    modalities = {id: modality for layout in layouts for id, modality in layout.modalities.items()}
    for sensor in history.sensors:
        if (known := modalities.get(sensor.id, sensor.modality)) is not sensor.modality:
            raise InputError(f"{path}: {sensor.id} is a {known} sensor in this home, not {sensor.modality}")


def _standing(knowledge: Knowledge) -> list[tuple[str, ...]]:
    tree, rows = Tree(knowledge.nodes), list[tuple[str, ...]]()
    for room, model in knowledge.models.items():
        for node in tree.of(room, Kind.ACTIVITY):
            if node.merged_into is None and not node.is_group:
                one = model.reliability.get(node.id, Reliability())
                score = "" if one.score is None else f"{one.score:.2f}"
                rows.append((room, node.name, str(one.answers), score, _note(one, tree)))
    return rows


def _note(reliability: Reliability, tree: Tree) -> str:
    if reliability.answers_needed:
        return f"still learning: needs {reliability.answers_needed} more"
    return f"hard to tell from {tree.name(reliability.confused_with)}" if reliability.confused_with else ""
