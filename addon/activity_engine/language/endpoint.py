"""Where the model is, and what may go there."""

import re
from typing import Annotated

import msgspec
from msgspec import Meta
from yarl import URL


class Endpoint(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The two consents are part of it, so that they do not carry over to another endpoint."""

    url: Annotated[str, Meta(max_length=1000)]
    model: Annotated[str, Meta(min_length=1, max_length=255)]
    send_clips_unasked: bool = False
    send_summaries: bool = False
    daily_calls: Annotated[int, Meta(ge=0, le=10_000)] = 100
    timeout: Annotated[float, Meta(gt=0, le=3600)] = 300
    most_images: Annotated[int, Meta(ge=1, le=5)] = 5

    def __post_init__(self) -> None:
        msgspec.structs.force_setattr(self, "url", _base_url(self.url))

    @property
    def recipient(self) -> str:
        """Whom an approval is for."""
        return f"{self.model} at {self.url}"


def _base_url(text: str) -> str:
    """Takes a bare host, a base or a full path. No message repeats the text, which might hold a key."""
    try:
        url = URL(text.strip())
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host or re.search(r"\s", text.strip()):
        raise ValueError("the model's address must start with http:// or https://, and name a host")
    if url.user or url.password or url.query.keys() - {"api-version"}:
        raise ValueError("the model's address must hold no password or key; give the key separately")
    path = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return str(url.with_path(path).with_query(url.query))
