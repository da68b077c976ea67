"""Asks until there is an answer, or until trying again would be pointless or might cost twice."""

import asyncio
import importlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from .dialect import Dialect, adapt, request
from .endpoint import Endpoint
from .errors import BusyError, ModelError
from .replies import Completion, Tokens, plain

T = TypeVar("T")

WAITS = (2.0, 10.0)
_LONGEST_WAIT = 60.0
_SHEET_NOTE = "\nThe pictures are joined into one sheet, in order from left to right and top to bottom."


class Ledger(Protocol):
    async def open(self, image_count: int) -> int:
        """Record a call before it is made, and give its number. Raises if it must not be made."""

    async def close(self, call: int, tokens: Tokens, problem: str | None) -> None: ...


@dataclass
class Model:
    endpoint: Endpoint
    key: str = field(repr=False)
    dialect: Dialect
    """The last that worked."""
    waits: Sequence[float] = WAITS
    """Before each further try at a busy endpoint."""

    async def ask(self, prompt: str, reply_type: type[T], images: Sequence[bytes], ledger: Ledger) -> T:
        dialect, waits, cost = self.dialect, list(self.waits), False
        while True:
            try:
                answer = await self._call(dialect, prompt, reply_type, images, ledger)
            except ModelError as error:
                cost = error.may_have_cost = cost or error.may_have_cost
                if adapted := adapt(dialect, error, len(images)):
                    dialect = adapted
                elif isinstance(error, BusyError) and waits and error.wait <= _LONGEST_WAIT:
                    await asyncio.sleep(max(waits.pop(0), error.wait))
                else:
                    raise
            else:
                self.dialect = dialect
                return answer

    async def _call(
        self, dialect: Dialect, prompt: str, reply_type: type[T], images: Sequence[bytes], ledger: Ledger
    ) -> T:
        wire = await asyncio.to_thread(importlib.import_module, ".wire", __package__)
        if len(images) > (1 if dialect.one_image else self.endpoint.most_images):
            from ..pictures import contact_sheet

            prompt, images = prompt + _SHEET_NOTE, [await asyncio.to_thread(contact_sheet, images)]
        body = request(dialect, prompt, reply_type, images)
        call, tokens = await ledger.open(len(images)), Tokens()
        try:
            completion = Completion.parse(await wire.send(self.endpoint, self.key, body))
            tokens = completion.tokens
            answer = completion.answer(reply_type)
        except ModelError as error:
            # Endpoints quote the key back when they refuse it.
            error.args = (plain(str(error).replace(self.key, "[key]") if self.key else str(error)),)
            await ledger.close(call, tokens, str(error))
            raise
        await ledger.close(call, tokens, None)
        return answer
