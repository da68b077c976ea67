"""Short ways to write the flows' fields."""

from collections.abc import Iterable, Mapping

from homeassistant.helpers.selector import (
    SelectOptionDict,
    SelectSelector,
    SelectSelectorConfig,
    SelectSelectorMode,
    TextSelector,
    TextSelectorConfig,
    TextSelectorType,
)

SECRET = TextSelector(TextSelectorConfig(type=TextSelectorType.PASSWORD))
WEB_ADDRESS = TextSelector(TextSelectorConfig(type=TextSelectorType.URL))


def radio_buttons(translation_key: str, values: Iterable[str]) -> SelectSelector:
    return SelectSelector(
        SelectSelectorConfig(options=list(values), translation_key=translation_key, mode=SelectSelectorMode.LIST)
    )


def checkboxes(labels: Mapping[str, str]) -> SelectSelector:
    return SelectSelector(SelectSelectorConfig(options=_options(labels), multiple=True, mode=SelectSelectorMode.LIST))


def dropdown(labels: Mapping[str, str], *, or_typed: bool = False) -> SelectSelector:
    return SelectSelector(
        SelectSelectorConfig(options=_options(labels), custom_value=or_typed, mode=SelectSelectorMode.DROPDOWN)
    )


def _options(labels: Mapping[str, str]) -> list[SelectOptionDict]:
    return [SelectOptionDict(value=value, label=label) for value, label in labels.items()]
