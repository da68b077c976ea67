import pytest

from activity_engine.language import Model
from activity_engine.live import describer, language
from tests.engine.camera.teaching import sighted, teaching
from tests.engine.model_server import model_server
from tests.faces import FACE_MODELS


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setenv("ACTIVITY_DISCOVERY_MODELS", str(FACE_MODELS))
    monkeypatch.setattr(describer, "FIRST_REST", 0)
    monkeypatch.setattr(language, "Model", lambda *parts, waits=(0, 0): Model(*parts, waits))


@pytest.fixture
async def server():
    async with model_server() as server:
        server.reply = sighted
        yield server


@pytest.fixture
async def teacher(tmp_path):
    async with teaching(tmp_path) as teacher:
        yield teacher
