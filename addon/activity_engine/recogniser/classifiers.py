"""Fitted classifiers as plain arrays: quick to load, quick on one row, and safe to store."""

import msgspec
import numpy as np


class Linear(msgspec.Struct, tag=True, eq=False):
    weights: np.ndarray
    bias: np.ndarray

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        scores = x @ self.weights + self.bias
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


class Forest(msgspec.Struct, tag=True, eq=False):
    """The nodes of all trees in one list. `children` holds each node's left and right; a leaf's are itself."""

    roots: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    shares: np.ndarray
    depth: int

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        values, rows = x.ravel(), np.arange(len(x)) * x.shape[1]
        nodes = self.roots[:, None].repeat(len(x), axis=1)
        for _ in range(self.depth):
            right = values.take(rows + self.feature.take(nodes)) > self.threshold.take(nodes)
            nodes = self.children.take(nodes + nodes + right)
        return np.asarray(self.shares.take(nodes, axis=0).sum(axis=0) / len(self.roots))


Classifier = Linear | Forest
