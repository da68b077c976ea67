import re

import pytest

from scripts.rig.engine import Engine
from scripts.rig.home_assistant import HomeAssistant

# Home Assistant's warnings name the integration, and Python's warnings and tracebacks name its folder.
FAULT = re.compile(r"Detected |deprecat|custom_components/activity_discovery", re.IGNORECASE)


@pytest.fixture
def engine(tmp_path):
    return Engine(tmp_path / "engine")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes a Home Assistant. The test fails if our code blocks it, raises, or uses what is deprecated."""
    monkeypatch.setenv("PYTHONWARNINGS", "default::DeprecationWarning")
    made = []

    def install(configuration):
        made.append(HomeAssistant(tmp_path / "home-assistant", configuration))
        return made[-1]

    yield install
    for hass in made:
        assert [line for line in hass.complaints() if FAULT.search(line)] == []
