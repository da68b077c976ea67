"""Texts as vectors, from the model that suits their language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from .transformer import Transformer
from .vocabularies import English, Multilingual

_MOST_TOKENS = 40
_TOKENS_AT_ONCE = 512
_LEAST_LETTERS_A_PIECE = 3.4  # The English vocabulary cuts other languages into shorter pieces.
_FILLER, _TELLING = 9, 18  # The surprisals of words like "at", and like "sponge".

_english, _multilingual = cache(English), cache(Multilingual)


class Encoder:
    def __init__(self, vocabulary: English | Multilingual) -> None:
        self._vocabulary = vocabulary
        self._model = Transformer(vocabulary.weights.find(), vocabulary.first_position)
        self._known: dict[str, np.ndarray] = {}
        # All of a model's vectors lean one way. Without that lean, unrelated texts have a cosine near 0.
        self._lean = self._encode([[token] for token in vocabulary.common_tokens]).mean(0)

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        by_length = defaultdict(list)
        for text in sorted(set(texts) - self._known.keys()):
            tokens = self._vocabulary.tokens(text.lower())[:_MOST_TOKENS]
            by_length[len(tokens)].append((text, tokens))
        for length, same in by_length.items():
            step = _TOKENS_AT_ONCE // (length + 2)
            for start in range(0, len(same), step):
                batch, rows = zip(*same[start : start + step], strict=True)
                self._known.update(zip(batch, unit(self._encode(rows) - self._lean), strict=True))
        return np.array([self._known[text] for text in texts])

    def _encode(self, rows: Sequence[list[int]]) -> np.ndarray:
        return unit(self._model(np.array([[self._vocabulary.first, *row, self._vocabulary.last] for row in rows])))


def encoder_for(texts: Iterable[str]) -> Encoder:
    """The English model knows a household's things better; the other knows more languages."""
    words = [word for text in texts for word in words_of(text)]
    letters, pieces = sum(map(len, words)), len(_english().tokens(" ".join(words)))
    return _encoder(_english() if letters >= _LEAST_LETTERS_A_PIECE * pieces else _multilingual())


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def importance(words: Sequence[str]) -> np.ndarray:
    """Rare words say more. This takes the place of a list of filler words for each language."""
    return np.interp([_multilingual().surprisal(word) for word in words], [_FILLER, _TELLING], [0.02, 1])


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


_encoder = cache(Encoder)
