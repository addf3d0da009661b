"""The files of a pretrained backbone, from Hugging Face's cache or a folder."""

import json
import mmap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from homebody.core.arrays import Floats
from homebody.core.errors import HomebodyError
from homebody.core.extras import needing_learn


def model_file(model: str, name: str) -> Path:
    """`model` is a folder or a name on the hub, which is asked only for a file that is not here yet."""
    if Path(model).is_dir():
        if not Path(model, name).is_file():
            raise HomebodyError(f"{model} has no {name}: give a folder with the whole model.")
        return Path(model, name)
    with needing_learn("Grounding in photos"):
        import huggingface_hub as hub
    try:
        cached = hub.try_to_load_from_cache(model, name)
        if isinstance(cached, str):
            return Path(cached)
        # This fails at once without a connection, where a download would retry aloud for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(model, name))
        return Path(hub.hf_hub_download(model, name))
    except hub.errors.HFValidationError:
        raise HomebodyError(f"{model} is no folder and no name on Hugging Face: check the path.") from None
    except Exception as error:  # The hub and its HTTP client share no narrower class.
        raise HomebodyError(
            f"Cannot download {name} of {model} ({type(error).__name__}): check the connection to "
            "Hugging Face and the name, or give a folder that holds the model."
        ) from None


@contextmanager
def reading_tokenizer(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The tokenizers package raises no narrower class.
        raise HomebodyError(f"The tokenizer of {model} is damaged ({error}): download it again.") from None


class Weights:
    """The float32 tensors of a safetensors file, mapped and not read.

    The safetensors package would copy them, which takes longer than a sentence does.
    """

    def __init__(self, model: str, original: str, shapes: Mapping[str, tuple[int, ...]]) -> None:
        """`shapes` are those of the tensors that tell `original` from its relatives of other sizes."""
        self.path = model_file(model, "model.safetensors")
        status = self.path.stat()
        self.identity = f"{self.path.resolve()} {status.st_size} {status.st_mtime_ns}"
        """Changes when the file does."""
        try:
            with self.path.open("rb") as file:
                mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            start = 8 + int.from_bytes(mapped[:8], "little")
            self._tensors = {
                name: np.ndarray(entry["shape"], "<f4", mapped, start + entry["data_offsets"][0])
                for name, entry in json.loads(mapped[8 : min(start, 10**7)]).items()
                if entry.get("dtype") == "F32"
            }
        except (ValueError, TypeError, KeyError, AttributeError):
            raise HomebodyError(f"{self.path} is damaged: delete it and download it again.") from None
        if any(self[name].shape != shape for name, shape in shapes.items()):
            raise HomebodyError(f"{model} has other sizes than {original}: give that model, or a copy of it.")

    def __getitem__(self, name: str) -> Floats:
        if name not in self._tensors:
            raise HomebodyError(
                f"{self.path} has no float32 tensor {name}: give the model that the docs name."
            )
        return self._tensors[name]
