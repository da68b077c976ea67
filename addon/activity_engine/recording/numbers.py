"""Numbers as spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable

from sensor_bridge.errors import InputError

_SPACER = r"[ '\N{RIGHT SINGLE QUOTATION MARK}]"
_EITHER = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_NUMBERS = {
    mark: re.compile(rf"-?(\d+|[1-9]\d{{0,2}}(([{other}]|{_SPACER})\d{{3}})+)([{mark}]\d+)?")
    for mark, other in (".,", ",.")
}
_NEGATIVE = re.compile(r"\((\d[\d., ]*)\)|(\d[\d., ]*)-")
_ERROR = re.compile(r"#?N/A|#[A-Z/0]+[!?]", re.IGNORECASE)


def plain_spellings(cells: Iterable[str]) -> dict[str, str]:
    """Each of one file's states as Home Assistant would write it. Together they show what `2,000` means."""
    texts = {cell: _signed(unicodedata.normalize("NFKC", cell)) for cell in cells}
    clear = [text for text in texts.values() if not _EITHER.fullmatch(text)]
    marks = {mark for mark in ".," if any(mark in text and _NUMBERS[mark].fullmatch(text) for text in clear)}

    def plain(cell: str, text: str) -> str:
        if not marks and "," in text and _EITHER.fullmatch(text):
            raise InputError(f"the state {cell!r} can be read in two ways; save numbers with no thousands separator")
        # With one kind of decimal mark in the file, the other separates thousands wherever it can.
        for mark in sorted(".,", key=lambda mark: (mark not in marks, mark not in text, mark != ".")):
            if _NUMBERS[mark].fullmatch(text) and (text.count(".") < 2 or marks == {","}):  # Or it is an address.
                return re.sub(rf"[^-\d{mark}]", "", text).replace(",", ".")
        return "unknown" if _ERROR.fullmatch(text) else cell

    return {cell: plain(cell, text) for cell, text in texts.items()}


def _signed(text: str) -> str:
    negative = _NEGATIVE.fullmatch(text)
    return f"-{negative[1] or negative[2]}" if negative else text.replace("\N{MINUS SIGN}", "-")
