"""OWL-ViT (Minderer et al., 2022): 576 boxes for a photo, and how well a text fits each."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from homebody.core.arrays import Floats
from homebody.core.extras import needing_learn
from homebody.grounding.photos import towers
from homebody.grounding.photos.pretrained import Weights, model_file, reading_tokenizer

OWL = "google/owlvit-base-patch32"
SIDE, PATCH, TEXT_LENGTH = 768, 32, 16
MEAN, DEVIATION = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)
START, END = 49406, 49407
_SHAPES = {"owlvit.vision_model.embeddings.position_embedding.weight": ((SIDE // PATCH) ** 2 + 1, 768)}


class Detections(NamedTuple):
    corners: Floats
    """Left, top, right and bottom, from 0 to 1."""
    classifiers: Floats
    """For each box, the weights of a text's embedding and then a bias."""

    def logits(self, texts: Floats) -> Floats:
        """Boxes by texts."""
        return self.classifiers[:, :-1] @ texts.T + self.classifiers[:, -1:]


class Owl:
    def __init__(self, model: str = OWL) -> None:
        self.model = model
        self._weights = Weights(model, OWL, _SHAPES)
        self.identity = self._weights.identity
        self._layers = towers.Layers(self._weights, 1e-5, towers.quick_gelu)

    def detect(self, picture: Image.Image) -> Detections:
        """One pass, which does not depend on any text."""
        weights, layers, name = self._weights, self._layers, "owlvit.vision_model"
        square = picture.resize((SIDE, SIDE), Image.Resampling.BICUBIC, reducing_gap=2)
        kernel = weights[f"{name}.embeddings.patch_embedding.weight"]
        x = kernel.reshape(len(kernel), -1) @ towers.patches(square, PATCH, MEAN, DEVIATION)
        x = np.column_stack([weights[f"{name}.embeddings.class_embedding"], x])
        x = layers.norm(
            f"{name}.pre_layernorm", x + weights[f"{name}.embeddings.position_embedding.weight"].T
        )
        x = layers.norm(f"{name}.post_layernorm", layers.encode(name, x))
        x = layers.norm("layer_norm", x[:, 1:] * x[:, :1])
        scale = layers.linear("class_head.logit_scale", x).T
        scale = np.where(scale > 0, scale + 1, np.exp(scale.clip(max=0)))
        embeddings = towers.unit(layers.linear("class_head.dense0", x).T)
        shift = layers.linear("class_head.logit_shift", x).T
        return Detections(self._corners(x), np.column_stack([embeddings, shift]) * scale)

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        """Rows of unit length. The tower is causal, so padding would change nothing."""
        encodings = self._tokenizer.encode_batch([text.lower() for text in texts])
        rows = [[START, *encoding.ids[: TEXT_LENGTH - 2], END] for encoding in encodings]
        lengths, name = [len(row) for row in rows], "owlvit.text_model"
        positions = np.concatenate([np.arange(length) for length in lengths])
        x = self._weights[f"{name}.embeddings.token_embedding.weight"][np.concatenate(rows)]
        x += self._weights[f"{name}.embeddings.position_embedding.weight"][positions]
        bias = np.where(positions[:, None] > positions, towers.HIDDEN, towers.apart(lengths))
        ends = self._layers.encode(name, x.T, bias)[:, np.cumsum(lengths) - 1]
        ends = self._layers.norm(f"{name}.final_layer_norm", ends)
        return towers.unit((self._weights["owlvit.text_projection.weight"] @ ends).T)

    @cached_property
    def _tokenizer(self) -> Any:
        with needing_learn("Grounding in photos"):
            from tokenizers import Tokenizer, models, pre_tokenizers

        vocabulary, merges = (str(model_file(self.model, name)) for name in ("vocab.json", "merges.txt"))
        with reading_tokenizer(self.model):
            tokenizer = Tokenizer(models.BPE.from_file(vocabulary, merges, end_of_word_suffix="</w>"))
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Whitespace(),
                pre_tokenizers.Digits(individual_digits=True),
                pre_tokenizers.ByteLevel(add_prefix_space=False),
            ]
        )
        return tokenizer

    def _corners(self, x: Floats) -> Floats:
        for name in ("box_head.dense0", "box_head.dense1"):
            x = self._layers.linear(name, x)
            towers.tanh_gelu(x)  # Within 0.001 of the exact GELU that it was trained with.
        count = SIDE // PATCH
        down, across = (np.indices((count, count)).reshape(2, -1) + 1) / count
        prior = np.stack([across, down, *np.full((2, count * count), 1 / count)])
        logits = self._layers.linear("box_head.dense2", x) + np.log(prior + 1e-4) - np.log1p(1e-4 - prior)
        centre, size = np.split((1 + np.tanh(logits.T / 2)) / 2, 2, axis=1)
        return np.hstack([centre - size / 2, centre + size / 2]).clip(0, 1).astype(np.float32)
