"""Making a lexicon from the training text and a pretrained sentence encoder."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch.nn.functional import normalize

from homebody.agents.navigation.lexicon import RESERVED, Lexicon, tokens_of
from homebody.core.errors import HomebodyError

MAX_WORDS, DIMENSIONS = 3000, 128
LEAST_IN_INSTRUCTIONS, LEAST_IN_CAPTIONS = 2, 4


def make_lexicon(instructions: Iterable[str], captions: Sequence[str], encoder: str) -> Lexicon:
    """The words of instructions come first, the commonest at the head."""
    said = Counter(word for text in instructions for word in tokens_of(text))
    shown = Counter(word for text in captions for word in dict.fromkeys(tokens_of(text)))
    common = [word for word, count in said.most_common() if count >= LEAST_IN_INSTRUCTIONS]
    common += [word for word, count in shown.most_common() if count >= LEAST_IN_CAPTIONS]
    words = list(dict.fromkeys([*RESERVED, *common]))[:MAX_WORDS]
    shares = np.array([shown[word] for word in words]) / max(1, len(captions))
    rarity = np.clip(np.log(shares + 1e-9) / np.log(1e-3), 0.05, 1)
    vectors = np.zeros((len(words), DIMENSIONS), np.float32)
    reduced = _reduced(_encoded(words[len(RESERVED) :], encoder))
    vectors[len(RESERVED) :, : reduced.shape[1]] = reduced
    return Lexicon(words, vectors, rarity.astype(np.float32))


def _encoded(words: Sequence[str], encoder: str) -> torch.Tensor:
    """Each word as a sentence of its own, which puts synonyms far closer than the input embeddings do."""
    import transformers

    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
        model = transformers.AutoModel.from_pretrained(encoder, use_safetensors=True)
    except (OSError, ValueError) as error:
        raise HomebodyError(
            f"Cannot load the encoder {encoder} ({type(error).__name__}): check the connection, or give "
            "--encoder a folder with a sentence encoder."
        ) from None
    with torch.no_grad():
        inputs = tokenizer(list(words), padding=True, truncation=True, max_length=6, return_tensors="pt")
        return normalize((model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1))


def _reduced(vectors: torch.Tensor) -> torch.Tensor:
    """The main components, at the precision in which they are stored."""
    centred = vectors - vectors.mean(0)
    axes = torch.linalg.svd(centred, full_matrices=False).Vh[:DIMENSIONS]
    return normalize(centred @ axes.T).half().float()
