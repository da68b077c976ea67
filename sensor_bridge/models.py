"""Pretrained models: from the user's folder, else downloaded once from their publisher."""

import hashlib
import logging
import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from sensor_bridge.errors import InputError

FOLDER_VARIABLE = "ACTIVITY_DISCOVERY_MODELS"
_PATIENCE = 180.0  # For each piece of a download.

_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelFile:
    name: str
    """Its path within a folder of models."""
    url: str
    sha256: str
    member: str = ""
    """Its path within the download, if that is a tar or zip archive."""

    def find(self) -> Path:
        """The file, checked. Blocks while it downloads."""
        folder = os.environ.get(FOLDER_VARIABLE)
        if folder and (given := Path(folder) / self.name).exists():
            if not self._matches(given):
                raise InputError(f"{given}: is damaged or another model; replace it with {self._source}")
            return given
        kept = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "activity-discovery" / self.name
        if not (kept.exists() and self._matches(kept)):
            self._download(kept)
        return kept

    @property
    def _source(self) -> str:
        return f"{self.member} from {self.url}" if self.member else self.url

    def _matches(self, path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256

    def _download(self, target: Path) -> None:
        import http.client  # Most runs download nothing.
        import tarfile
        import urllib.request
        import zipfile

        _LOG.warning("Downloading %s, once.", self.name)
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=target.parent) as drafts:
                draft = Path(drafts) / "download"
                with urllib.request.urlopen(self.url, timeout=_PATIENCE) as response, draft.open("wb") as file:
                    shutil.copyfileobj(response, file)
                if self.member and zipfile.is_zipfile(draft):
                    with zipfile.ZipFile(draft) as zipped:
                        draft = Path(zipped.extract(self.member, drafts))
                elif self.member:
                    with tarfile.open(draft) as tarred:
                        content = tarred.extractfile(self.member)
                        draft = Path(drafts) / "member"
                        draft.write_bytes(content.read() if content else b"")
                if not self._matches(draft):
                    raise ValueError("what arrived has the wrong SHA-256")
                draft.replace(target)
        except (OSError, KeyError, ValueError, EOFError, http.client.HTTPException, tarfile.TarError) as error:
            raise InputError(
                f"{self.name} could not be downloaded ({' '.join(str(error).split())}); "
                f"save {self._source} as {self.name} in the folder that {FOLDER_VARIABLE} names"
            ) from error
