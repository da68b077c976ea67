"""A BERT encoder in NumPy, read from its publisher's safetensors file. It is too small to need a runtime."""

import json
from pathlib import Path

import numpy as np

_WORDS = "embeddings.word_embeddings.weight"
_HEADS = 12


class Transformer:
    def __init__(self, path: Path, first_position: int) -> None:
        tensors = _map_tensors(path)
        self._words = tensors.pop(_WORDS)  # Most of the file. Only the rows in use are ever read.
        self._weights = {name: _as_float(tensor) for name, tensor in tensors.items()}
        self._positions = self._weights["embeddings.position_embeddings.weight"][first_position:]
        self._positions += self._weights["embeddings.token_type_embeddings.weight"][0]
        self._layers = sum(name.endswith("query.weight") for name in tensors)

    def __call__(self, tokens: np.ndarray) -> np.ndarray:
        """For texts of equal length, [texts, tokens], the mean of each one's final states."""
        states = _as_float(self._words[tokens]) + self._positions[: tokens.shape[1]]
        states = self._normalise(states.reshape(tokens.size, -1), "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(self._layers)):
            attended = self._attend(states, len(tokens), f"{layer}.attention.self")
            states = self._add(states, attended, f"{layer}.attention.output")
            states = self._add(states, _gelu(self._dense(states, f"{layer}.intermediate.dense")), f"{layer}.output")
        return np.asarray(states.reshape(*tokens.shape, -1).mean(1))

    def _attend(self, states: np.ndarray, texts: int, name: str) -> np.ndarray:
        size = states.shape[1] // _HEADS
        query, key, value = (
            self._dense(states, f"{name}.{part}").reshape(texts, -1, _HEADS, size).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / size**0.5
        shares = np.exp(scores - scores.max(-1, keepdims=True))
        return np.asarray(shares / shares.sum(-1, keepdims=True) @ value).swapaxes(1, 2).reshape(states.shape)

    def _add(self, states: np.ndarray, change: np.ndarray, name: str) -> np.ndarray:
        return self._normalise(states + self._dense(change, f"{name}.dense"), name)

    def _dense(self, states: np.ndarray, name: str) -> np.ndarray:
        return np.asarray(states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"])

    def _normalise(self, states: np.ndarray, name: str) -> np.ndarray:
        states = (states - states.mean(1, keepdims=True)) / np.sqrt(states.var(1, keepdims=True) + 1e-12)
        return np.asarray(states * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"])


def _gelu(x: np.ndarray) -> np.ndarray:
    return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x))))


def _map_tensors(path: Path) -> dict[str, np.ndarray]:
    file = np.memmap(path, mode="r")
    start = 8 + int.from_bytes(file[:8].tobytes(), "little")
    header, types = json.loads(file[8:start].tobytes()), {"F32": "<f4", "BF16": "<u2"}
    return {
        name: file[start:][slice(*entry["data_offsets"])].view(types[entry["dtype"]]).reshape(entry["shape"])
        for name, entry in header.items()
        if entry.get("dtype") in types
    }


def _as_float(tensor: np.ndarray) -> np.ndarray:
    """NumPy has no bfloat16, which is the upper half of a float32."""
    return (np.array(tensor, np.uint32) << 16).view(np.float32) if tensor.dtype == np.uint16 else np.array(tensor)
