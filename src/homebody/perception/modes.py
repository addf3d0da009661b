"""The perception modes, by name."""

from pathlib import Path

from homebody.core.errors import HomebodyError
from homebody.perception.detector import DetectorPerceiver, import_detector
from homebody.perception.learned.detector import LearnedDetector
from homebody.perception.noisy import NoisyPerceiver
from homebody.perception.oracle import OraclePerceiver
from homebody.perception.view import Perceiver

MODES = ("oracle", "noisy", "learned")


def make_perceiver(mode: str, seed: int = 0) -> Perceiver:
    """`mode` is one of MODES, `learned:FOLDER` for your own weights, or `module:Class` for your detector."""
    if mode == "oracle":
        return OraclePerceiver()
    if mode == "noisy":
        return NoisyPerceiver(seed)
    name, _, folder = mode.partition(":")
    if name == "learned":
        return DetectorPerceiver(LearnedDetector(Path(folder).expanduser() if folder else None))
    if ":" in mode:
        return DetectorPerceiver(import_detector(mode))
    raise HomebodyError(f"Unknown perception mode {mode!r}: use {', '.join(MODES)} or module:Class.")
