"""The transformer encoder that both backbones use for text and for images, in NumPy.

Importing torch and transformers would take longer than a photo does. Activations are features by tokens:
BLAS is twice as quick that way round for the few tokens of a sentence. Everything is float32.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from homebody.core.arrays import Floats
from homebody.grounding.photos.pretrained import Weights

LAYERS = 12
HEAD_WIDTH = 64
HIDDEN = np.float32(-1e4)
"""Added to the attention logit of a token that is not to be seen."""
_ROWS_IN_CACHE = 128


@dataclass(frozen=True)
class Layers:
    weights: Weights
    epsilon: float
    activation: Callable[[Floats], None]

    def linear(self, name: str, x: Floats) -> Floats:
        result = self.weights[f"{name}.weight"] @ x
        result += self.weights[f"{name}.bias"][:, None]
        return result

    def norm(self, name: str, x: Floats) -> Floats:
        result: Floats = x - x.mean(axis=0)
        result *= (np.einsum("ft,ft->t", result, result) / len(x) + self.epsilon) ** -0.5
        result *= self.weights[f"{name}.weight"][:, None]
        result += self.weights[f"{name}.bias"][:, None]
        return result

    def mlp(self, name: str, x: Floats) -> Floats:
        hidden = self.linear(f"{name}.fc1", x)
        for start in range(0, len(hidden), _ROWS_IN_CACHE):
            self.activation(hidden[start : start + _ROWS_IN_CACHE])
        return self.linear(f"{name}.fc2", hidden)

    def encode(self, tower: str, x: Floats, bias: Floats | None = None) -> Floats:
        """`bias`, keys by queries, is added to the attention logits."""
        x = np.ascontiguousarray(x)
        for number in range(LAYERS):
            layer = f"{tower}.encoder.layers.{number}"
            x = x + self._attend(f"{layer}.self_attn", self.norm(f"{layer}.layer_norm1", x), bias)
            x += self.mlp(f"{layer}.mlp", self.norm(f"{layer}.layer_norm2", x))
        return x

    def _attend(self, name: str, x: Floats, bias: Floats | None) -> Floats:
        queries, keys, values = (by_head(self.linear(f"{name}.{part}_proj", x)) for part in "qkv")
        queries *= HEAD_WIDTH**-0.5
        for query, key, value in zip(queries, keys, values, strict=True):
            logits = key.T @ query
            if bias is not None:
                logits += bias
            query[:] = weighted_mean(value, logits)
        return self.linear(f"{name}.out_proj", queries.reshape(x.shape))


def by_head(x: Floats) -> Floats:
    return x.reshape(-1, HEAD_WIDTH, x.shape[-1])


def weighted_mean(values: Floats, logits: Floats) -> Floats:
    """Of the values' columns, once for each column of logits, which it overwrites."""
    logits -= logits.max(axis=-2, keepdims=True)
    np.maximum(logits, -60, out=logits)  # Subnormal weights would slow the product down a hundredfold.
    np.exp(logits, out=logits)
    result: Floats = values @ logits / logits.sum(axis=-2, keepdims=True)
    return result


def tanh_gelu(x: Floats) -> None:
    gate = x * x
    gate *= 0.044715 * 0.7978845608
    gate += 0.7978845608
    gate *= x
    _apply_gate(x, gate)


def quick_gelu(x: Floats) -> None:
    _apply_gate(x, x * np.float32(0.851))  # sigmoid(2 z) = (1 + tanh z) / 2


def _apply_gate(x: Floats, gate: Floats) -> None:
    np.tanh(gate, out=gate)
    gate += 1
    x *= gate
    x *= 0.5


def patches(picture: Image.Image, side: int, mean: Sequence[float], deviation: Sequence[float]) -> Floats:
    """A square picture's normalised patches as columns, row by row."""
    count = picture.width // side
    grid = np.asarray(picture).reshape(count, side, count, side, 3).transpose(4, 1, 3, 0, 2)
    channels = grid.reshape(3, -1) / np.float32(255) - np.array(mean, np.float32)[:, None]
    result: Floats = (channels / np.array(deviation, np.float32)[:, None]).reshape(-1, count * count)
    return result


def apart(lengths: Sequence[int]) -> Floats:
    """The attention bias under which texts that are laid end to end do not see each other."""
    text = np.repeat(np.arange(len(lengths)), lengths)
    return np.asarray(HIDDEN * (text[:, None] != text))


def unit(vectors: Floats) -> Floats:
    result: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
    return result
