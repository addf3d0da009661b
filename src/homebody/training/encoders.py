"""The input embeddings of a pretrained BERT model."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from homebody.core.errors import HomebodyError

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def input_embeddings(encoder: str) -> tuple[dict[str, int], torch.Tensor]:
    """The row of each piece, and the table. `encoder` is a folder, or a name on Hugging Face."""

    def fetched(name: str) -> Path:
        return Path(encoder, name) if Path(encoder).is_dir() else Path(hf_hub_download(encoder, name))

    try:
        pieces = fetched("vocab.txt").read_text("utf-8").split("\n")
        with safe_open(fetched("model.safetensors"), "pt") as file:
            table = file.get_tensor("embeddings.word_embeddings.weight").float()
    except Exception as error:  # The hub, its HTTP client and safetensors share no narrower class.
        raise HomebodyError(
            f"Cannot read the encoder {encoder} ({type(error).__name__}): check the connection, or give "
            "--encoder a folder with a BERT model's vocab.txt and model.safetensors."
        ) from None
    return {piece: row for row, piece in enumerate(pieces[: len(table)])}, table
