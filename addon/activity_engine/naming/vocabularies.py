"""The two embedding models, and how each one cuts text into tokens."""

import re
import unicodedata
from collections.abc import Iterator

from sentencepiece import SentencePieceProcessor

from sensor_bridge.models import ModelFile

_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_MULTILINGUAL = "ibm-granite/granite-embedding-107m-multilingual", "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"


def _file(model: tuple[str, str], name: str, sha256: str) -> ModelFile:
    repository, revision = model
    url = f"https://huggingface.co/{repository}/resolve/{revision}/{name}"
    return ModelFile(f"{repository.partition('/')[2]}/{name}", url, sha256)


class English:
    """WordPiece: each word as its longest known beginning, and so on with the rest."""

    pieces = _file(_ENGLISH, "vocab.txt", "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3")
    weights = _file(_ENGLISH, "model.safetensors", "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db")
    first_position = 0
    first, last = 101, 102
    common_tokens = range(2000, 30_000, 140)

    def __init__(self) -> None:
        self._ids = {piece: id for id, piece in enumerate(self.pieces.find().read_text("utf-8").split("\n"))}

    def tokens(self, text: str) -> list[int]:
        plain = "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
        return [id for word in re.findall(r"\w+|\S", plain) for id in self._cut(word)]

    def _cut(self, word: str) -> Iterator[int]:
        mark = ""
        while word:
            length = next((n for n in range(len(word), 0, -1) if mark + word[:n] in self._ids), 1)
            yield self._ids.get(mark + word[:length], self._ids["[UNK]"])
            mark, word = "##", word[length:]


class Multilingual:
    """SentencePiece, whose ids the model shifts by one."""

    pieces = _file(
        _MULTILINGUAL, "sentencepiece.bpe.model", "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"
    )
    weights = _file(
        _MULTILINGUAL, "model.safetensors", "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283"
    )
    first_position = 2
    first, last, _unknown = 0, 2, 3
    common_tokens = range(1000, 60_000, 300)

    def __init__(self) -> None:
        self._pieces = SentencePieceProcessor(str(self.pieces.find()))

    def tokens(self, text: str) -> list[int]:
        return [id + 1 if id else self._unknown for id in self._pieces.encode(text)]

    def surprisal(self, word: str) -> float:
        """How rare the word is, in nats, in whatever language."""
        forms = map(self._pieces.encode, (word, word.capitalize()))
        return float(min(-sum(map(self._pieces.get_score, ids)) for ids in forms))
