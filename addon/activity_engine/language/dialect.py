"""How endpoints differ. No vendor is known by name: a request adapts to what the endpoint complains of."""

import base64
import re
from collections.abc import Sequence
from typing import Any

import msgspec

from .errors import CutShortError, DeclinedError, ModelError


class Dialect(msgspec.Struct, frozen=True):
    limit_name: str = "max_tokens"
    limit: int = 2048
    takes_schema: bool = True
    one_image: bool = False


_REMEDIES: list[tuple[type[ModelError], str, dict[str, object]]] = [
    (DeclinedError, r"max_tokens", {"limit_name": "max_completion_tokens"}),
    (DeclinedError, r"response.?format|schema|structured|grammar", {"takes_schema": False}),
    (DeclinedError, r"images?\b|context|too large", {"one_image": True}),
    (CutShortError, r"", {"limit": 8192}),
]


def adapt(dialect: Dialect, error: ModelError, image_count: int) -> Dialect | None:
    """The dialect to try next, if a remedy for this error is left. Each applies once."""
    for kind, complaint, change in _REMEDIES:
        changed = msgspec.structs.replace(dialect, **change)
        is_new = changed != dialect and (image_count > 1 or "one_image" not in change)
        if is_new and isinstance(error, kind) and re.search(complaint, str(error), re.IGNORECASE):
            return changed
    return None


def request(dialect: Dialect, prompt: str, reply_type: type, images: Sequence[bytes]) -> dict[str, Any]:
    """The schema is in the prompt too, since some endpoints accept it and then ignore it."""
    schema = _schema(reply_type)
    text = f"{prompt}\n\nReply with one JSON object that fits this schema:\n{msgspec.json.encode(schema).decode()}"
    pictures = [
        {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{base64.b64encode(image).decode()}"}}
        for image in images
    ]
    content = [*pictures, {"type": "text", "text": text}] if images else text
    body = {"messages": [{"role": "user", "content": content}], dialect.limit_name: dialect.limit}
    if dialect.takes_schema:
        body["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "strict": True, "schema": schema},
        }
    return body


def _schema(reply_type: type) -> dict[str, Any]:
    """In the strict form: an object at the root, every field required, and no others allowed."""
    _, parts = msgspec.json.schema_components([reply_type], ref_template="#/$defs/{name}")
    for part in parts.values():
        if "properties" in part:
            part.update(required=list(part["properties"]), additionalProperties=False)
            for field in part["properties"].values():
                field.pop("default", None)
    root: dict[str, Any] = parts.pop(reply_type.__name__)
    return root | {"$defs": parts} if parts else root
