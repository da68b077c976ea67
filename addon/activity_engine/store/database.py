"""Opens the database, and refuses one that this version cannot be trusted with."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from sensor_bridge.errors import InputError

FORMAT = 1


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        if not path.exists():
            path.touch(0o600)
        with self._explained():
            self.sql = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
            found = self.sql.execute("PRAGMA user_version").fetchone()[0]
            if found > FORMAT:
                self.close()
                raise InputError(f"{path}: written by a newer Activity Discovery; update this one")
            self.sql.execute("PRAGMA journal_mode = WAL")
            if not found:
                schema = "".join(part.read_text() for part in files(__package__).joinpath("schema").iterdir())
                self.sql.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and a steady view for reading. Within another transaction it is part of that one."""
        if self.sql.in_transaction:
            yield
            return
        with self._explained(), self.sql:
            self.sql.execute("BEGIN")
            yield

    def close(self) -> None:
        self.sql.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self._path}: {error}; the file has been left as it was") from error
