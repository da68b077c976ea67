"""What must hold for the image to build and a release to install."""

import json
import platform
import re
import tomllib
from importlib.metadata import distributions
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def text(path):
    return (ROOT / path).read_text()


def test_pip_would_accept_every_pin_on_this_python():
    """uv, which installed them, overlooks upper bounds on Python's version."""
    pinned = set(re.findall(r"^([\w-]+)==", text("requirements/engine.txt"), re.MULTILINE))
    wanted = {canonicalize_name(one.name): one.metadata.get("Requires-Python", "") for one in distributions()}
    assert [
        name for name in pinned & wanted.keys() if platform.python_version() not in SpecifierSet(wanted[name])
    ] == []


def test_the_package_the_app_and_the_integration_have_one_version():
    version = tomllib.loads(text("pyproject.toml"))["project"]["version"]
    assert f"\nversion: {version}\n" in text("addon/config.yaml")
    assert json.loads(text("custom_components/activity_discovery/manifest.json"))["version"] == version
