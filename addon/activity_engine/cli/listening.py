"""The `listen` command."""

from pathlib import Path
from typing import Annotated

import typer

from sensor_bridge.driver import missing_library
from sensor_bridge.errors import InputError
from sensor_bridge.messages import MICROPHONE
from sensor_bridge.sound.files import score_file
from sensor_bridge.sound.yamnet import Yamnet
from sensor_bridge.tables import show_table

from ..sound import judge
from .output import progress, say


def listen(files: Annotated[list[Path], typer.Argument(help="WAV, FLAC, Ogg or MP3.", readable=False)]) -> None:
    """Say which activity each audio file would be reported as, if any, and the three likeliest."""
    rows = []
    try:
        model = Yamnet()
        with progress("Listening") as report:
            for done, path in enumerate(files, 1):
                try:
                    reported, ranking = judge(score_file(path, model))
                    rows.append([typer.format_filename(path), next(iter(reported), ""), *ranking[:3]])
                except InputError as error:
                    say(f"Error: {error}")
                report(done / len(files))
    except ImportError as error:
        raise InputError(missing_library(error, MICROPHONE)) from error
    show_table(["file", "heard", "first", "second", "third"], rows)
    if len(rows) < len(files):
        raise typer.Exit(1)
