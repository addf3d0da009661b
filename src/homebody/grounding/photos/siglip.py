"""SigLIP (Zhai et al., 2023): how well a text fits a region."""

from functools import cached_property
from typing import Any

import numpy as np
from PIL import Image

from homebody.core.arrays import Floats
from homebody.core.extras import needing_learn
from homebody.grounding.photos import towers
from homebody.grounding.photos.pretrained import Weights, model_file

SIGLIP = "google/siglip-base-patch16-224"
SIDE, PATCH, TEXT_LENGTH = 224, 16, 64
END = 1
"""The token that ends a text, and also pads it."""


class Siglip:
    """Embeddings are rows of unit length."""

    def __init__(self, model: str = SIGLIP) -> None:
        self.model = model
        self._weights = Weights(model)
        self._layers = towers.Layers(self._weights, 1e-6, towers.tanh_gelu)

    def embed_crops(self, picture: Image.Image, corners: Floats) -> Floats:
        """One pass for each region, which sees nothing else. Corners run from 0 to 1."""
        everywhere = np.zeros(((SIDE // PATCH) ** 2, 1), np.float32)
        return np.concatenate([self._pool(self.look(picture, region), everywhere) for region in corners])

    def look(self, picture: Image.Image, window: Floats) -> Floats:
        """The keys and values that a window's patches offer to the pooling head: one pass."""
        left, top, right, bottom = (window * np.tile(picture.size, 2)).tolist()
        square = picture.resize(
            (SIDE, SIDE), Image.Resampling.BICUBIC, (left, top, right, bottom), reducing_gap=2
        )
        weights, name = self._weights, "vision_model.embeddings"
        kernel = weights[f"{name}.patch_embedding.weight"]
        x = kernel.reshape(len(kernel), -1) @ towers.patches(square, PATCH, [0.5] * 3, [0.5] * 3)
        x += (weights[f"{name}.position_embedding.weight"] + weights[f"{name}.patch_embedding.bias"]).T
        x = self._layers.norm("vision_model.post_layernorm", self._layers.encode("vision_model", x))
        name = "vision_model.head.attention.in_proj"
        return weights[f"{name}_weight"][len(x) :] @ x + weights[f"{name}_bias"][len(x) :, None]

    def embed_within(self, seen: Floats, corners: Floats) -> Floats:
        """Regions of a window that `look` has seen, in their context and at no further pass.

        The pooling head attends only to a region's own patches. Corners are relative to the window.
        """
        edges = np.linspace(0, 1, SIDE // PATCH + 1, dtype=np.float32)[:, None, None]
        covered = np.minimum(edges[1:], corners[:, 2:]) - np.maximum(edges[:-1], corners[:, :2])
        across, down = (covered.clip(0) / edges[1]).transpose(2, 0, 1)
        shares = (down[:, None] * across).reshape(-1, len(corners))
        return self._pool(seen, np.where(shares > 0, np.log(shares.clip(1e-6)), towers.HIDDEN))

    def embed_text(self, text: str) -> Floats:
        """SigLIP attends to its padding and reads the last of it, so even one word costs 64 tokens."""
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids[: TEXT_LENGTH - 1]
        tokens = ids + [END] * (TEXT_LENGTH - len(ids))
        x = self._weights["text_model.embeddings.token_embedding.weight"][tokens]
        x += self._weights["text_model.embeddings.position_embedding.weight"]
        last = self._layers.norm(
            "text_model.final_layer_norm", self._layers.encode("text_model", x.T)[:, -1:]
        )
        return towers.unit(self._layers.linear("text_model.head", last).ravel())

    def logits(self, regions: Floats, text: Floats) -> Floats:
        return regions @ text * np.exp(self._weights["logit_scale"]) + self._weights["logit_bias"]

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be one token."""
        return self._tokenizer.token_to_id(f"\N{LOWER ONE EIGHTH BLOCK}{word}") is not None

    @cached_property
    def _tokenizer(self) -> Any:
        with needing_learn("Grounding in photos"):
            from tokenizers import Tokenizer

        return Tokenizer.from_file(str(model_file(self.model, "tokenizer.json")))

    def _pool(self, seen: Floats, bias: Floats) -> Floats:
        weights, layers, name = self._weights, self._layers, "vision_model.head"
        probe = weights[f"{name}.probe"].ravel()
        query = weights[f"{name}.attention.in_proj_weight"][: len(probe)] @ probe
        query += weights[f"{name}.attention.in_proj_bias"][: len(probe)]
        keys, values = np.split(towers.by_head(seen), 2)
        logits = keys.mT @ towers.by_head(query[:, None] * np.float32(towers.HEAD_WIDTH**-0.5)) + bias
        pooled = towers.weighted_mean(values, logits).reshape(len(probe), -1)
        x = layers.linear(f"{name}.attention.out_proj", pooled)
        return towers.unit((x + layers.mlp(f"{name}.mlp", layers.norm(f"{name}.layernorm", x))).T)
