"""What a vision model saw at a key moment. It becomes an answer once it has a place in the tree."""

import unicodedata
from typing import Annotated

import msgspec

LEAST_CONFIDENCE = 0.8
_LONGEST_PHRASE = 160


class Description(msgspec.Struct, frozen=True):
    """Any text will do: `tidied` makes it fit for use. The action `nothing` means just that."""

    action: str
    objects: tuple[str, ...] = ()
    location: str = ""
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1.0
    before: str = ""
    after: str = ""

    @property
    def is_usable(self) -> bool:
        return self.confidence >= LEAST_CONFIDENCE and any(map(str.isalpha, self.action))

    @property
    def things(self) -> str:
        return ", ".join(self.objects)

    @property
    def deed(self) -> str:
        """The action, with its objects for context."""
        return f"{self.action} ({self.things})"

    @property
    def gist(self) -> str:
        """Equal for descriptions that must have the same place."""
        return f"{self.deed} {self.location}".lower()

    def tidied(self) -> "Description":
        things = tidy(",".join(self.objects)).split(",")
        phrases = {name: tidy(getattr(self, name)) for name in ("action", "location", "before", "after")}
        return msgspec.structs.replace(self, objects=tuple(filter(None, map(str.strip, things))), **phrases)


class Sighting(msgspec.Struct):
    """A description, and the ids of its zone and activity once it has them."""

    id: int
    description: Description
    zone: str | None = None
    activity: str | None = None
    waiting: bool = True


def tidy(text: str, longest: int = _LONGEST_PHRASE) -> str:
    """One line of printable text, shortened between words where it has any."""
    text = unicodedata.normalize("NFC", text[: 10 * longest])
    line = " ".join("".join(c if c.isprintable() or c == "\N{ZWNJ}" else " " for c in text).split())
    return line if len(line) <= longest else line[: longest + 1].rsplit(" ", 1)[0][:longest]
