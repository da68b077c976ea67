"""Fitted classifiers as plain arrays: quick to load, quick on one row, and safe to store.

Several of a kind can be stacked, to give a table of probabilities each: live, it is each call that costs.
"""

from collections.abc import Sequence
from typing import Self

import msgspec
import numpy as np


class Linear(msgspec.Struct, tag=True, eq=False):
    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        return cls(np.array([part.weights for part in parts]), np.array([[part.bias] for part in parts]))

    def placed(self, columns: np.ndarray, classes: np.ndarray, shape: tuple[int, int]) -> Self:
        """The same, where its own are these among so many columns and classes."""
        weights, bias = np.zeros(shape, np.float32), np.full(shape[1], -np.inf, np.float32)
        weights[columns[:, None], classes], bias[classes] = self.weights, self.bias
        return type(self)(weights, bias)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        scores = x @ self.weights + self.bias
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


class Forest(msgspec.Struct, tag=True, eq=False):
    """The nodes of all trees in one list. `children` holds each node's left and right; a leaf's are itself."""

    roots: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    shares: np.ndarray
    depth: int

    @classmethod
    def stack(cls, parts: Sequence[Self]) -> Self:
        """Of forests with the same number of trees."""
        firsts = np.cumsum([0, *(len(part.feature) for part in parts)])
        return cls(
            np.array([part.roots + first for part, first in zip(parts, firsts, strict=False)]),
            np.concatenate([part.feature for part in parts]),
            np.concatenate([part.threshold for part in parts]),
            np.concatenate([part.children + first for part, first in zip(parts, firsts, strict=False)]),
            np.concatenate([part.shares for part in parts]),
            max(part.depth for part in parts),
        )

    def placed(self, columns: np.ndarray, classes: np.ndarray, shape: tuple[int, int]) -> Self:
        shares = np.zeros((len(self.shares), shape[1]), np.float32)
        shares[:, classes] = self.shares
        return msgspec.structs.replace(self, feature=columns[self.feature], shares=shares)

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        values, rows = x.ravel(), np.arange(len(x)) * x.shape[1]
        nodes = self.roots[..., None].repeat(len(x), axis=-1)
        for _ in range(self.depth):
            right = values.take(rows + self.feature.take(nodes)) > self.threshold.take(nodes)
            nodes = self.children.take(nodes + nodes + right)
        return np.asarray(self.shares.take(nodes, axis=0).sum(axis=-3) / self.roots.shape[-1])


Classifier = Linear | Forest
