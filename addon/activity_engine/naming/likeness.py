"""How alike texts are, every one with every other, from about 0 (unrelated) to 1."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize

from .encoder import Encoder, importance, unit, words_of

_SPELLING = 0.5  # Beside meaning. It links compounds and inflections that a small model does not know.
_WORDS_AT_ONCE = 500
_BODY = "hands", "face", "skin", "hair", "teeth", "feet"
_THINGS = "utensils", "furniture", "laundry", "tools", "food", "appliances"
_TARGET = 10


def by_sentence(encoder: Encoder, texts: Sequence[str]) -> np.ndarray:
    vectors = encoder.vectors(texts)
    return np.asarray(vectors @ vectors.T)


def by_words(encoder: Encoder, *fields: tuple[float, Sequence[str]]) -> np.ndarray:
    """The soft cosine of bags of words, in which near-synonyms count as partly the same. Fields have weights."""
    words = sorted({word for _, texts in fields for text in texts for word in words_of(text)}) or [""]
    counter = CountVectorizer(analyzer=words_of, vocabulary=words, binary=True)
    weights = sparse.diags_array(importance(words))
    bags = sparse.csc_array(sum(share * normalize(counter.transform(texts) @ weights) for share, texts in fields))
    meanings = encoder.vectors(words)
    spellings = TfidfVectorizer(analyzer="char", ngram_range=(3, 5), use_idf=False).fit_transform(
        f"<{word or '?'}>" for word in words
    )
    alike = np.zeros(bags.shape, np.float32)
    for start in range(0, len(words), _WORDS_AT_ONCE):
        some = slice(start, start + _WORDS_AT_ONCE)
        # Squaring keeps synonyms and mutes the faint likeness of all household words.
        meant, spelled = (meanings @ meanings[some].T).clip(0) ** 2, (spellings @ spellings[some].T).toarray()
        alike[:, some] = bags @ ((1 - _SPELLING) * meant + _SPELLING * spelled)
    return cosines(bags @ alike.T).astype(np.float32)


def by_target(encoder: Encoder, vectors: np.ndarray) -> np.ndarray:
    """A factor that sets deeds done to the body apart from those done to things.

    People hold that difference to be great, and embeddings slight: to them, washing is washing.
    """
    bodily = vectors @ unit(encoder.vectors(_BODY).mean(0) - encoder.vectors(_THINGS).mean(0))
    return np.asarray(np.exp(-_TARGET * (bodily - bodily[:, None]) ** 2))


def cosines(products: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(products.diagonal().clip(1e-9))
    return np.asarray(products / lengths / lengths[:, None])


def centred(likeness: np.ndarray, share: float = 0.5) -> np.ndarray:
    """With this share of what all the texts have in common taken out."""
    means = likeness.mean(1)
    return cosines(likeness - share * (means + means[:, None]) + share**2 * means.mean())


def pooled(likeness: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """The likeness of clusters, numbered from 0: that of their centres."""
    members = sparse.csr_array((np.ones(len(clusters)), (clusters, np.arange(len(clusters)))))
    return cosines(members @ (members @ likeness).T)
