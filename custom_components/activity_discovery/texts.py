"""Sentences that the integration itself says, in Home Assistant's language."""

import re
from datetime import datetime, timedelta

from homeassistant.core import HomeAssistant
from homeassistant.helpers.translation import async_get_cached_translations, async_get_translations
from homeassistant.util import dt as dt_util

from .const import DOMAIN
from .models import STATUSES

_CATEGORY = "common"


async def async_load_texts(hass: HomeAssistant) -> None:
    """For the config flow, which runs before the integration is set up."""
    await async_get_translations(hass, hass.config.language, _CATEGORY, [DOMAIN])


def say(hass: HomeAssistant, key: str, /, **values: object) -> str:
    """The text with this key, or nothing if there is none."""
    return _text(hass, _CATEGORY, key).format_map(values)


def say_activity(hass: HomeAssistant, name: str) -> str:
    """A sound goes by its key, such as `frying_food`, until it is renamed. Any other name stays as typed."""
    return name if name in STATUSES else _text(hass, "entity", f"sensor.activity.state.{name}") or name


def say_time(hass: HomeAssistant, time: datetime) -> str:
    """As the home's clocks show it, with the date unless that is today."""
    local = dt_util.as_local(time)
    return local.strftime(say(hass, "time_today" if local.date() == dt_util.now().date() else "time_other_day"))


def say_duration(hass: HomeAssistant, duration: timedelta) -> str:
    hours, minutes = divmod(duration // timedelta(minutes=1), 60)
    key = "hours_and_minutes" if hours and minutes else "hours" if hours else "minutes"
    return say(hass, key, hours=hours, minutes=minutes)


def unmarked(text: str) -> str:
    """For the sidebar and forms, which read Markdown."""
    return re.sub(r"([\\`*_\[\]<>#~|&])", r"\\\1", text).replace("\n", "  \n")


def as_code(text: str) -> str:
    """For Markdown, so that a model's words cannot become a link or a picture."""
    return f"`{' '.join(text.replace('`', ' ').split())}`"


def _text(hass: HomeAssistant, category: str, key: str) -> str:
    texts = async_get_cached_translations(hass, hass.config.language, category, DOMAIN)
    return texts.get(f"component.{DOMAIN}.{category}.{key}", "")
