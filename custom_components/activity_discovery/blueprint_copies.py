"""HACS installs no blueprints, so the integration puts its own where the automation editor finds them."""

import shutil
from contextlib import suppress
from pathlib import Path

from homeassistant.core import HomeAssistant

from .const import DOMAIN, LOGGER

SOURCE = Path(__file__).with_name("blueprints")


async def async_copy_blueprints(hass: HomeAssistant) -> None:
    """Only once, so that the user's edits and deletions last."""
    folder = hass.config.path("blueprints", "automation", DOMAIN)
    try:
        with suppress(FileExistsError):
            await hass.async_add_executor_job(shutil.copytree, SOURCE, folder)
    except OSError as error:
        LOGGER.warning("Could not copy the blueprints: %s", error)
