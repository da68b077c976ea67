"""Names that people type."""

import unicodedata

from sensor_bridge.errors import InputError

LONGEST_NAME = 255  # The longest state that Home Assistant can show.


def clean_name(text: str) -> str:
    """The name as typed, if it is fit to show."""
    name = text.strip().replace("\N{NO-BREAK SPACE}", " ")  # It looks the same, but an automation would not match it.
    if len(name) > LONGEST_NAME:
        raise InputError(f"the name {name[:20]!r}… has {len(name)} characters; the limit is {LONGEST_NAME}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"the name {name!r} holds a line break or another control character")
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing or how their accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())
