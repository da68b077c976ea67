import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of real recordings, which are not ours to redistribute."""
    folder = Path(os.environ.get("ACTIVITY_DISCOVERY_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip(f"no recordings in {folder}; set ACTIVITY_DISCOVERY_SHARED")
    return folder.resolve()


@pytest.fixture
def yamnet(shared, monkeypatch):
    monkeypatch.setenv("ACTIVITY_DISCOVERY_MODELS", str(shared / "models"))
