"""The ledger of what has been sent to a model."""

from datetime import datetime

import msgspec

from ..language import CapError, Endpoint, Tokens
from ..recording import moment
from .database import Database


class Call(msgspec.Struct, frozen=True):
    time: datetime
    url: str
    model: str
    purpose: str
    images: int
    tokens_in: int
    tokens_out: int
    problem: str | None


class Usage(msgspec.Struct, frozen=True):
    calls: int = 0
    tokens: int = 0
    calls_today: int = 0


class Calls:
    def __init__(self, database: Database) -> None:
        self._database, self._sql = database, database.sql

    def open(self, time: float, midnight: float, endpoint: Endpoint, purpose: str, images: int) -> int:
        with self._database.transaction():
            if self.usage(midnight).calls_today >= endpoint.daily_calls:
                raise CapError(f"today's limit of {endpoint.daily_calls} calls to the model has been reached")
            query = "INSERT INTO calls (time, url, model, purpose, images) VALUES (?, ?, ?, ?, ?)"
            return self._sql.execute(query, (time, endpoint.url, endpoint.model, purpose, images)).lastrowid or 0

    def close(self, call: int, tokens: Tokens, problem: str | None) -> None:
        with self._database.transaction():
            query = "UPDATE calls SET tokens_in = ?, tokens_out = ?, problem = ? WHERE id = ?"
            self._sql.execute(query, (tokens.prompt_tokens, tokens.completion_tokens, problem, call))

    def usage(self, midnight: float) -> Usage:
        query = "SELECT count(*), total(tokens_in + tokens_out), total(time >= ?) FROM calls"
        with self._database.transaction():
            return Usage(*map(int, self._sql.execute(query, (midnight,)).fetchone()))

    def latest(self, count: int) -> list[Call]:
        query = f"SELECT {', '.join(Call.__struct_fields__)} FROM calls ORDER BY id DESC LIMIT ?"
        with self._database.transaction():
            return [Call(moment(t), *rest) for t, *rest in self._sql.execute(query, (count,))]
