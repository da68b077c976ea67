"""The home's one SQLite database."""

from .archive import Archive
from .database import Database
from .records import Records

__all__ = ["Archive", "Database", "Records"]
