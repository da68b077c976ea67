"""The step that turns the "what are you doing now?" notification on or off."""

import probatio
from homeassistant.config_entries import ConfigFlowResult

from ..delivery import SIDEBAR, shows_in_place, targets
from ..flows.base import PartsFlow, UserInput
from ..flows.forms import dropdown, number
from .asker import MOST_A_DAY, OPTION

_USUAL_A_DAY = 3


class QuestionsFlow(PartsFlow):
    async def async_step_questions(self, user_input: UserInput = None) -> ConfigFlowResult:
        if user_input is not None:
            self._options = {**self._options, OPTION: user_input}
            return await self._async_next_part()
        offered = targets(self.hass).items()
        phones = {target: name for target, name in offered if shows_in_place(target) and target != SIDEBAR}
        count = probatio.All(number("slider", min=1, max=MOST_A_DAY), probatio.Coerce(int))
        fields = {
            probatio.Optional("phone"): dropdown(phones),
            probatio.Required("per_day", default=_USUAL_A_DAY): count,
        }
        return self._form("questions", fields, entered=self._options.get(OPTION))
