"""Finds the answer in a reply. Whatever a model writes leaves here as short, printable text."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated, Any, TypeVar

import msgspec

from .errors import CutShortError, LostReplyError

T = TypeVar("T")

LONGEST_TEXT = 255
_MOST_TRIES = 200  # Of places where an object might start.

_Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


class Tokens(msgspec.Struct, frozen=True):
    prompt_tokens: _Count = 0
    completion_tokens: _Count = 0


class _Choice(msgspec.Struct):
    message: dict[str, Any] | None = None
    finish_reason: str | None = None


class Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    usage: Any = None

    @classmethod
    def parse(cls, body: bytes) -> "Completion":
        try:
            return msgspec.json.decode(body, type=cls)
        except (ValueError, RecursionError):
            raise LostReplyError("the reply is not a chat completion; check the address") from None

    @property
    def tokens(self) -> Tokens:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(self.usage, Tokens)
        return Tokens()

    def answer(self, reply_type: type[T]) -> T:
        """The last object that fits, be it in fences, after thoughts, or in a field meant for thoughts."""
        message, cut_short = self.choices[0].message or {}, self.choices[0].finish_reason == "length"
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
        # Thoughts that were cut short hold drafts, not the answer.
        texts = [re.split(r"</think\w*>", str(content))[-1]] if content or cut_short else message.values()
        fault = "it holds no JSON object"
        for text in texts:
            if isinstance(text, str) and not (cut_short and "<think" in text):
                for found in reversed(list(_objects(text))):
                    try:
                        return msgspec.convert(_tidied(found), reply_type, strict=False)
                    except (msgspec.ValidationError, RecursionError):
                        fault = "its JSON is not of the form that was asked for"
        if cut_short:
            raise CutShortError("the model ran out of tokens before it had answered")
        # It may describe the home, so it is not quoted: errors go to the log and the ledger, which forgetting leaves.
        raise LostReplyError(f"the model's reply is unusable, as {fault}")


def plain(text: str) -> str:
    """One bounded line, without control or direction characters."""
    line = " ".join(text.split())[:LONGEST_TEXT]
    return "".join(c for c in line if c in "\u200c\u200d" or unicodedata.category(c) not in ("Cc", "Cf", "Cs")).strip()


def _objects(text: str) -> Iterator[object]:
    end = 0
    for brace in islice(re.finditer(r"\{", text), _MOST_TRIES):
        if brace.start() >= end:
            with suppress(ValueError, RecursionError):
                found, end = json.JSONDecoder(strict=False).raw_decode(text, brace.start())
                yield found


def _tidied(value: object) -> object:
    match value:
        case str():
            return plain(value)
        case list():
            return [_tidied(item) for item in value]
        case dict():
            return {plain(key): _tidied(item) for key, item in value.items()}
    return value
