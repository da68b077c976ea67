import pytest

from tests.panel.browser import browsing
from tests.panel.served import serving


@pytest.fixture
async def page():
    async with browsing() as page:
        yield page


@pytest.fixture
async def served(tmp_path):
    async with serving(tmp_path / "home") as served:
        yield served
