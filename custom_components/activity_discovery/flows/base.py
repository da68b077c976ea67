"""A flow made of parts, which edit a draft of the engine's settings. It is saved after the last."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

import probatio
from homeassistant.config_entries import ConfigEntryBaseFlow, ConfigFlowResult

from ..client import EngineClient
from ..errors import EngineError
from ..models import Settings
from ..texts import unmarked

type UserInput = dict[str, Any] | None


class PartsFlow(ConfigEntryBaseFlow):
    _options: Mapping[str, Any] = {}
    _client: EngineClient
    _saved: Settings
    _draft: Settings
    _parts_left: Sequence[Callable[[], Awaitable[ConfigFlowResult]]] = ()

    @abstractmethod
    async def _async_finish(self, changes: Mapping[str, object]) -> ConfigFlowResult:
        """Save the changes and end the flow."""

    async def _async_load(self, client: EngineClient) -> None:
        self._client = client
        self._saved = await client.settings()
        self._draft = self._saved.copy()

    async def async_step_save(self, user_input: UserInput = None) -> ConfigFlowResult:
        """Shown only if saving fails, so that the user can try again without starting over."""
        changes = {name: value for name, value in self._draft.items() if value != self._saved.get(name)}
        try:
            return await self._async_finish(changes)
        except EngineError as error:
            return self._error_form("save", {}, error)

    async def _async_next_part(self) -> ConfigFlowResult:
        step, *self._parts_left = self._parts_left or [self.async_step_save]
        return await step()

    def _form(
        self,
        step: str,
        fields: Mapping[Any, Any],
        error: str | None = None,
        entered: Mapping[str, Any] | None = None,
        **placeholders: str,
    ) -> ConfigFlowResult:
        return self.async_show_form(
            step_id=step,
            data_schema=self.add_suggested_values_to_schema(probatio.Schema(dict(fields)), entered),
            errors={"base": error} if error else None,
            description_placeholders=placeholders,
            last_step=False if self._parts_left else None,
        )

    def _error_form(
        self, step: str, fields: Mapping[Any, Any], error: EngineError, entered: UserInput = None
    ) -> ConfigFlowResult:
        return self._form(step, fields, error.key, entered, **error.placeholders)

    def _abort_for(self, error: EngineError) -> ConfigFlowResult:
        return self.async_abort(reason=error.key, description_placeholders={"detail": unmarked(error.detail)})
