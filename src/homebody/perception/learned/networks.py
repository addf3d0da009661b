"""Running the two exported networks."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from homebody.core.classes import CLASSES
from homebody.core.errors import HomebodyError

SHIPPED = Path(__file__).parents[2] / "weights"
REGIONS, OBJECTS = ".regions.onnx", ".objects.onnx"
"""The ends of the files' names, after `perception`."""
METADATA = {"version": "1", "classes": " ".join(CLASSES)}
_REMEDY = "run `homebody train perception`"


class Network:
    def __init__(self, path: Path) -> None:
        import onnxruntime  # Slow to import, and the other modes do without it.

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The evaluator runs a process on each core.
        options.enable_mem_pattern = False  # It keeps a plan for each size of graph.
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no other base.
            cause = " ".join(str(error).split())
            raise HomebodyError(f"Cannot load {path} ({cause}): {_REMEDY}.") from None
        if self._session.get_modelmeta().custom_metadata_map != METADATA:
            raise HomebodyError(f"{path} has another format or other classes than this Homebody: {_REMEDY}.")

    def __call__(self, inputs: Mapping[str, Any]) -> list[Any]:
        return list(self._session.run(None, inputs))


@cache
def shipped_network(suffix: str) -> Network:
    return Network(SHIPPED / f"perception{suffix}")


def load_network(folder: Path | None, suffix: str) -> Network:
    """From a folder that `homebody train perception` wrote, or else the shipped one."""
    return shipped_network(suffix) if folder is None else Network(folder / f"perception{suffix}")
