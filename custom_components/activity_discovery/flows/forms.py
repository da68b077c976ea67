"""Short ways to write the flows' fields."""

from collections.abc import Iterable, Mapping
from typing import Any

import probatio
from homeassistant.helpers.selector import Selector, selector

type Fields = dict[probatio.Marker, Any]

TEXT, SECRET, WEB_ADDRESS = (selector({"text": {"type": kind}}) for kind in ("text", "password", "url"))
TOGGLE, TIME, AREA = (selector({kind: {}}) for kind in ("boolean", "time", "area"))


def number(mode: str = "box", **config: float | str) -> Selector[Any]:
    return selector({"number": {"mode": mode, **config}})


def entity(domain: str) -> Selector[Any]:
    return selector({"entity": {"domain": domain}})


def entities(*, barred: list[str]) -> Selector[Any]:
    return selector({"entity": {"multiple": True, "exclude_entities": barred}})


def radio_buttons(translation_key: str, values: Iterable[str]) -> Selector[Any]:
    return selector({"select": {"options": list(values), "translation_key": translation_key, "mode": "list"}})


def checkboxes(labels: Mapping[str, str]) -> Selector[Any]:
    return _choice(labels, multiple=True, mode="list")


def dropdown(labels: Mapping[str, str], *, or_typed: bool = False) -> Selector[Any]:
    return _choice(labels, custom_value=or_typed, mode="dropdown")


def _choice(labels: Mapping[str, str], **config: object) -> Selector[Any]:
    return selector({"select": {"options": [{"value": key, "label": text} for key, text in labels.items()], **config}})
