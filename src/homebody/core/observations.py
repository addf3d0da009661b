"""What an agent sees."""

from dataclasses import dataclass

from homebody.core.arrays import Colour, Floats, Ints, Labels, Mask


@dataclass(frozen=True, slots=True)
class Detections:
    """The objects in view, the held one included. Detection k covers the pixels where `labels` is k + 1."""

    labels: Labels
    classes: tuple[str, ...]
    scores: Floats
    pixels: Ints
    boxes: Ints
    """A row for each detection: left, top, right, bottom, the last two exclusive."""

    def __len__(self) -> int:
        return len(self.classes)

    def mask(self, index: int) -> Mask:
        mask: Mask = self.labels == index + 1
        return mask


@dataclass(frozen=True, slots=True)
class Observation:
    rgb: Colour
    depth: Floats
    """Metres along the camera's axis."""
    detections: Detections
