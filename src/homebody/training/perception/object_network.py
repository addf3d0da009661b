"""A small convolutional network that names a candidate, or says that it is no object."""

import torch
from torch import Tensor, nn

from homebody.core.camera import EYE_HEIGHT
from homebody.core.measures import AREA, CROP, Y
from homebody.training.perception import features as f
from homebody.training.perception.examples import NOTHING
from homebody.training.perception.features import columns
from homebody.training.perception.region_network import WIDTH

HIDDEN = 256
METRIC_FEATURES = 10


def _convolution(inputs: int, outputs: int, kernel: int, stride: int) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding=1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class ObjectNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.look = nn.Sequential(
            _convolution(3, 16, 4, 2),
            _convolution(16, 32, 3, 2),
            _convolution(32, 32, 3, 1),
            _convolution(32, 64, 3, 2),
            nn.Flatten(),
            nn.Linear(64 * (CROP // 8) ** 2, HIDDEN),
        )
        measured = f.SHAPE_FEATURES + f.SIGHT_FEATURES + METRIC_FEATURES
        self.measure = nn.Sequential(
            nn.BatchNorm1d(measured), nn.Linear(measured, 128), nn.ReLU(), nn.Linear(128, HIDDEN)
        )
        self.context = nn.Linear(WIDTH, HIDDEN)
        self.decide = nn.Sequential(
            nn.BatchNorm1d(HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, HIDDEN),
            nn.BatchNorm1d(HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, NOTHING + 1),
        )

    def forward(self, crops: Tensor, shapes: Tensor, places: Tensor, contexts: Tensor) -> Tensor:
        nearness, doubt, horizon = torch.split(places, 1, 1)
        area = columns(shapes, AREA).log() / 2
        sizes = torch.cat([area, f.extent(shapes).log(), columns(f.ellipse(shapes), 0, 2)], 1) - nearness
        height = (EYE_HEIGHT - f.fall(columns(shapes, Y), horizon) * (-nearness).exp()).clamp(-1, 3)
        metric = sizes, height, (4 * height).sin(), (4 * height).cos(), nearness, doubt.log()
        measured = self.measure(
            torch.cat([f.shape_features(shapes), f.sight_features(shapes, horizon), *metric], 1)
        )
        seen = self.look(crops.permute(0, 3, 1, 2).float() / 128 - 1)
        logits: Tensor = self.decide(seen + measured + self.context(contexts))
        return logits


class ExportedObjectNetwork(nn.Module):
    """Candidates in, the probability of each class out."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, crops: Tensor, shapes: Tensor, places: Tensor, contexts: Tensor) -> Tensor:
        return torch.softmax(self.network(crops, shapes, places, contexts), 1)
