"""The arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ..features import READERS, History, digest
from ..recording import read_recording
from .output import progress, say

Data = Annotated[Path, typer.Option(metavar="DIR", help="The home's data folder.")]
Source = Annotated[Path, typer.Argument(metavar="RECORDING", help="A recording's folder, or a history CSV.")]


def read_history(path: Path) -> History:
    with progress("Reading") as report:
        recording = read_recording(path)
        history = digest(recording, report)
    for id, frames in recording.frames.items():
        if frames.modality not in READERS:
            say(f"Leaving out {id}: {frames.modality} is not used for recognition.")
        elif len(np.unique(frames.t)) < 0.8 * len(frames):
            say(f"{id}: many frames share a time, and only the first of each is used. Keep fractions of seconds.")
    for sensor in recording.sensors:
        if not recording.states.get(sensor.id) and not recording.frames.get(sensor.id):
            say(f"{sensor.id} is listed, but has no readings.")
    return history
