"""An engine, driven through its commands as a user would."""

from contextlib import AbstractAsyncContextManager
from functools import cached_property
from pathlib import Path

from .processes import LOOPBACK, free_port, run, running


class Engine:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def port(self) -> int:
        return free_port()

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def connection(self) -> dict[str, str]:
        """What the config flow asks for."""
        return {"url": self.url, "token": (self.folder / "token").read_text().strip()}

    def command(self, *arguments: object) -> str:
        return run("activity-discovery", *arguments, "--data", self.folder)

    def teach(self, recording: Path) -> None:
        """Import a recording, and learn from the answers.csv in it."""
        self.command("import", recording)
        self.command("answer", recording / "answers.csv")

    def serving(self) -> AbstractAsyncContextManager[None]:
        command = ("activity-discovery", "serve", "--data", self.folder, "--port", self.port)
        return running(*command, log=self.folder.with_suffix(".log"), port=self.port)

    def fed_by(self, *arguments: object) -> AbstractAsyncContextManager[None]:
        """Stream frames in with `sensor-bridge simulate` or `sensor-bridge play`."""
        uplink = ("--engine", self.url, "--token-file", self.folder / "bridge-token")
        return running("sensor-bridge", *arguments, *uplink, log=self.folder.with_name("bridge.log"))
