"""A home for a command to work on: directly, or through the engine that serves its folder."""

import json
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from sensor_bridge.errors import InputError
from sensor_bridge.packing import pack, unpack

from ..answers import Answer
from ..cards import Card
from ..features import History
from ..folder import TOKEN, claim
from ..home import DATABASE, Home
from ..learning import Knowledge, Report, Study
from ..recording import Sensor, format_time, parse_time
from ..routines import Routines, read_routines


class LocalHome(Home):
    def sensors(self) -> list[Sensor]:
        return self.outline().all_sensors

    def questions(self, count: int, report: Report) -> list[Card]:
        return Study(self).questions(count, report)

    def knowledge(self, report: Report) -> Knowledge:
        return Knowledge.of(self.outline().tree, Study(self).learn(report))

    def routines(self) -> Routines:
        return read_routines(self)


class ServedHome:
    def __init__(self, url: str, token: str) -> None:
        self._url, self._token = url, token
        # The engine is on this machine, and the token is for no proxy's eyes.
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def sensors(self) -> list[Sensor]:
        return msgspec.json.decode(self.request("inputs"), type=list[Sensor])

    def configure(self, changes: Mapping[str, object]) -> None:
        self.request("settings", msgspec.json.encode(changes), "PATCH")

    def import_history(self, history: History) -> None:
        self.request("history", pack(history))

    def answer(self, answers: Sequence[Answer]) -> None:
        rows = [msgspec.structs.asdict(a) | {"start": format_time(a.start), "end": format_time(a.end)} for a in answers]
        self.request("answers", msgspec.json.encode(rows))

    def questions(self, count: int, _: Report) -> list[Card]:
        rows = json.loads(self.request(f"questions?count={count}"))
        return [Card(**row | {edge: parse_time(row[edge]) for edge in ("start", "end")}) for row in rows]

    def knowledge(self, _: Report) -> Knowledge:
        return unpack(self.request("knowledge"), Knowledge)

    def routines(self) -> Routines:
        return unpack(self.request("care/routines"), Routines)

    def request(self, path: str, body: bytes | None = None, method: str | None = None) -> bytes:
        headers = {"Authorization": f"Bearer {self._token}"}
        request = urllib.request.Request(f"{self._url}/api/{path}", body, headers, method=method)
        try:
            with self._opener.open(request) as response:
                return bytes(response.read())
        except urllib.error.HTTPError as error:
            explained = error.headers.get_content_type() == "application/json"
            raise InputError(json.load(error)["error"] if explained else f"the engine failed: {error}") from error
        except OSError as error:
            raise InputError(f"the engine at {self._url} does not answer: {error}") from error


@contextmanager
def open_home(folder: Path, *, create: bool = False) -> Iterator[LocalHome | ServedHome]:
    if not create and not (folder / DATABASE).exists():
        raise InputError(f"{folder}: there is no home here yet; import a recording first")
    with claim(folder) as address:
        if address:
            yield ServedHome(address, (folder / TOKEN).read_text().strip())
        else:
            with closing(LocalHome(folder)) as home:
                yield home
