import pytest

from tests.bridge.engine import TOKEN, Engine


@pytest.fixture
async def engine():
    engine = Engine()
    await engine.start()
    yield engine
    await engine.stop()


@pytest.fixture
def token_file(tmp_path):
    path = tmp_path / "bridge-token"
    path.write_text(f"{TOKEN}\n")
    return path


@pytest.fixture(scope="session")
def captures(shared):
    return shared / "data" / "captures"
