"""What this stage needs of a language model."""

from typing import Protocol, TypeVar

import msgspec

Reply = TypeVar("Reply", bound=msgspec.Struct)


class Ask(Protocol):
    async def __call__(self, prompt: str, reply_type: type[Reply], /) -> Reply: ...
