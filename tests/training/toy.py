"""A recipe that learns XOR. As a script, it trains in the folder given."""

import sys

import numpy as np
import torch

from homebody.training.cards import Card
from homebody.training.loop import Recipe, fit
from homebody.training.settings import LoopSettings


class ToySettings(LoopSettings, frozen=True, kw_only=True):
    model = "toy"
    epochs: int = 6
    batch_size: int = 32
    learning_rate: float = 0.05
    dropout: float = 0.1


class Toy(Recipe):
    suffix = ".npz"
    chosen_by = "accuracy"

    def __init__(self, dropout=0.1, examples=256):
        self.dropout, self.examples = dropout, examples
        self.x = torch.tensor(np.random.default_rng(0).normal(size=(512, 2)), dtype=torch.float32)
        self.y = (self.x.prod(1) > 0).long()

    def __len__(self):
        return self.examples

    def build(self):
        layers = (
            torch.nn.Linear(2, 32),
            torch.nn.ReLU(),
            torch.nn.Dropout(self.dropout),
            torch.nn.Linear(32, 2),
        )
        return torch.nn.Sequential(*layers)

    def batch(self, indices, rng):
        noise = rng.normal(0, self.dropout / 10, (len(indices), 2)).astype(np.float32)
        return {"x": self.x[indices] + torch.from_numpy(noise), "y": self.y[indices]}

    def loss(self, model, batch):
        return torch.nn.functional.cross_entropy(model(batch["x"]), batch["y"])

    def evaluate(self, model, device):
        return {"accuracy": (model(self.x[256:].to(device)).argmax(1).cpu() == self.y[256:]).float().mean()}

    def export(self, model, path):
        np.savez(path, **{name: tensor.numpy() for name, tensor in model.state_dict().items()})

    def card(self):
        return Card("Learns XOR.", "Gaussian points.")


if __name__ == "__main__":
    fit(Toy(dropout=0), ToySettings(out=sys.argv[1], dropout=0, device="cpu"))
