"""Opens the database, and refuses one that this version cannot be trusted with."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from sensor_bridge.errors import InputError

UPGRADES: list[str] = []
"""The script that leads from each format to the next, beginning with format 1."""

_PATIENCE = 60
# Each minute rewrites a page for every entity that changed, so small pages spare an SD card.
# So does leaving pruned pages unwiped. What is forgotten goes by `rewrite`.
_SETUP = """
    PRAGMA page_size = 1024; PRAGMA journal_mode = WAL; PRAGMA secure_delete = FAST;
    PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 5000000;"""
_NO_ROOM_TO_SHARE = sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE
_RESTORE = "restore a backup, or move it away to start afresh"
_ADVICE = {
    sqlite3.SQLITE_CORRUPT: _RESTORE,
    sqlite3.SQLITE_NOTADB: _RESTORE,
    sqlite3.SQLITE_INTERRUPT: "try again when the engine has restarted",
    sqlite3.SQLITE_BUSY: "try again",
}

_LOG = logging.getLogger(__name__)


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, path: Path, *, as_guest: bool = False) -> None:
        """A guest, such as a worker, takes the file as the engine keeps it."""
        self._path, self._is_shared = path, True
        self._holder: sqlite3.Connection | None = None
        if not path.exists():
            path.touch(0o600)
        with self.explained():
            if as_guest:
                self.sql = self._connect()
                return
            try:
                self._open()
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode not in _NO_ROOM_TO_SHARE:
                    raise
                _LOG.warning("%s: the disk is full. Nothing can be stored or learned until there is room", path)
                self._is_shared = False
                self._open()

    def share(self) -> None:
        """Let other processes in again, if a full disk had left no room for the file by which they take turns."""
        if not self._is_shared:
            self.sql.executescript(f"PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; {_SETUP}")
            self._is_shared = True

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and a steady view for reading. Within another transaction it is part of that one."""
        if self.sql.in_transaction:
            yield
            return
        with self.explained(), self.sql:
            self.sql.execute("BEGIN")
            yield

    def rewrite(self) -> None:
        """Leaves no trace of deleted rows. Outside WAL mode it takes a third of the time, if nobody else is reading."""
        with suppress(sqlite3.OperationalError):
            self.sql.execute("PRAGMA journal_mode = DELETE").close()
        try:
            self.sql.execute("VACUUM")
        finally:
            self.sql.executescript(_SETUP)
        self._empty_journal()

    def hold(self) -> None:
        """Until released, the main file stands still and its journal only grows, so both can be copied in use."""
        self.release()
        self.share()
        self._empty_journal()
        self._holder = self._connect()
        self._holder.executescript("BEGIN; SELECT count(*) FROM sqlite_schema")

    def release(self) -> None:
        if self._holder:
            self._holder.close()
        self._holder = None

    def close(self) -> None:
        self.release()
        self.sql.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_BUSY) & 0xFF
            advice = _ADVICE.get(code, "is its disk full?")
            raise InputError(f"{self._path}: {error}. It has been left as it was; {advice}") from error

    def _empty_journal(self) -> None:
        if self.sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise sqlite3.OperationalError("another program is reading it")

    def _open(self) -> None:
        with ExitStack() as on_failure:
            self.sql = on_failure.enter_context(closing(self._connect()))
            self.sql.execute(f"PRAGMA locking_mode = {'NORMAL' if self._is_shared else 'EXCLUSIVE'}")
            self._bring_up_to_date()
            on_failure.pop_all()

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(self._path, timeout=_PATIENCE, isolation_level=None, check_same_thread=False)

    def _bring_up_to_date(self) -> None:
        found, current = self.sql.execute("PRAGMA user_version").fetchone()[0], len(UPGRADES) + 1
        if found > current:
            raise InputError(f"{self._path}: written by a newer Activity Discovery; update this one")
        self.sql.executescript(_SETUP)
        if found == current:
            return
        if found:
            self._keep_copy(found)
        schema = (part.read_text() for part in files(__package__).joinpath("schema").iterdir())
        script = "\n".join(UPGRADES[found - 1 :] if found else schema)
        self.sql.executescript(f"BEGIN; {script}\n; PRAGMA user_version = {current}; COMMIT;")

    def _keep_copy(self, version: int) -> None:
        """In the cache, which backups leave out and forgetting clears."""
        copy = self._path.parent / "cache" / f"format-{version}.db"
        copy.parent.mkdir(0o700, exist_ok=True)
        copy.unlink(missing_ok=True)
        self.sql.execute("VACUUM INTO ?", (str(copy),))
