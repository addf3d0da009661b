"""SigLIP (Zhai et al., 2023): how well a text fits a region."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from PIL import Image

from homebody.core.arrays import Floats
from homebody.core.extras import needing_learn
from homebody.grounding.photos import towers
from homebody.grounding.photos.boxes import centres, shared_areas
from homebody.grounding.photos.pretrained import Weights, model_file, reading_tokenizer

SIGLIP = "google/siglip-base-patch16-224"
SIDE, PATCH, TEXT_LENGTH = 224, 16, 64
GRID = SIDE // PATCH
CORE = 0.8
END = 1
"""The token that ends a text, and also pads it."""
_SHAPES = {
    "vision_model.embeddings.position_embedding.weight": (GRID * GRID, 768),
    "text_model.embeddings.token_embedding.weight": (32000, 768),
}


class Siglip:
    """Embeddings are rows of unit length."""

    def __init__(self, model: str = SIGLIP) -> None:
        self.model = model
        self._weights = Weights(model, SIGLIP, _SHAPES)
        self.identity = self._weights.identity
        self._layers = towers.Layers(self._weights, 1e-6, towers.tanh_gelu)

    def embed_crops(self, picture: Image.Image, corners: Floats) -> Floats:
        """One pass for each region, which sees nothing else. Corners run from 0 to 1."""
        everywhere = np.zeros((GRID * GRID, 1), np.float32)
        return np.concatenate([self._pool(self.look(picture, region), everywhere) for region in corners])

    def look(self, picture: Image.Image, window: Floats) -> Floats:
        """One pass. For each head of the pooling and each patch: its attention logit, then its value."""
        left, top, right, bottom = (window * np.tile(picture.size, 2)).tolist()
        square = picture.resize(
            (SIDE, SIDE), Image.Resampling.BICUBIC, (left, top, right, bottom), reducing_gap=2
        )
        weights, name = self._weights, "vision_model.embeddings"
        kernel = weights[f"{name}.patch_embedding.weight"]
        x = kernel.reshape(len(kernel), -1) @ towers.patches(square, PATCH, [0.5] * 3, [0.5] * 3)
        x += (weights[f"{name}.position_embedding.weight"] + weights[f"{name}.patch_embedding.bias"]).T
        x = self._layers.norm("vision_model.post_layernorm", self._layers.encode("vision_model", x))
        maps = np.split(weights["vision_model.head.attention.in_proj_weight"], 3)
        shifts = np.split(weights["vision_model.head.attention.in_proj_bias"], 3)
        query, keys, values = (
            towers.by_head(matrix @ inputs + shift[:, None])
            for matrix, shift, inputs in zip(
                maps, shifts, (weights["vision_model.head.probe"][0].T, x, x), strict=True
            )
        )
        return np.concatenate([query.mT @ keys * np.float32(towers.HEAD_WIDTH**-0.5), values], axis=1)

    def embed_within(self, looks: Sequence[Floats], windows: Floats, corners: Floats) -> Floats:
        """Regions in their context, from what `look` saw in these windows and at no further pass.

        The pooling attends to each patch in proportion to the area that it shares with the region.
        """
        down, across = np.indices((GRID, GRID), np.float32).reshape(2, -1)
        cells = np.column_stack([across, down, across + 1, down + 1]) / GRID
        starts, sides = (
            np.tile(windows[:, None, :2], 2),
            np.tile(windows[:, None, 2:] - windows[:, None, :2], 2),
        )
        # A box's rim is mostly other things.
        cores = CORE * corners + (1 - CORE) * np.tile(centres(corners), 2)
        shared = shared_areas(np.asarray(starts + cells * sides, np.float32).reshape(-1, 4), cores)
        bias = np.where(shared > 0, np.log(shared.clip(1e-12)), towers.HIDDEN).astype(np.float32)
        return self._pool(np.concatenate(looks, axis=2, dtype=np.float32), bias)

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
        return np.asarray(regions @ text * np.exp(self._weights["logit_scale"]) + self._weights["logit_bias"])

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be one token."""
        return self._tokenizer.token_to_id(f"\N{LOWER ONE EIGHTH BLOCK}{word}") is not None

    @cached_property
    def _tokenizer(self) -> Any:
        with needing_learn("Grounding in photos"):
            from tokenizers import Tokenizer

        path = model_file(self.model, "tokenizer.json")
        with reading_tokenizer(self.model):
            return Tokenizer.from_file(str(path))

    def _pool(self, seen: Floats, bias: Floats) -> Floats:
        layers, name = self._layers, "vision_model.head"
        pooled = towers.weighted_mean(seen[:, 1:], seen[:, :1].mT + bias).reshape(-1, bias.shape[1])
        x = layers.linear(f"{name}.attention.out_proj", pooled)
        return towers.unit((x + layers.mlp(f"{name}.mlp", layers.norm(f"{name}.layernorm", x))).T)
