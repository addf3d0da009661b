"""A made-up release of PFN-PIC in the upstream layout, with stand-ins for the two pretrained models."""

import json
from itertools import count
from string import ascii_lowercase

import numpy as np
import pytest
from PIL import Image, ImageDraw

PAINTS = {"red": (220, 20, 20), "green": (20, 200, 20), "blue": (20, 20, 220), "white": (240, 240, 240)}


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A BERT model's files, with random vectors."""
    import torch
    from safetensors.torch import save_file

    folder = tmp_path_factory.mktemp("encoder")
    words = [*PAINTS, "left", "right", "move", "the", "box", "to", "bin"]
    pieces = [*words, *ascii_lowercase, *(f"##{letter}" for letter in ascii_lowercase)]
    (folder / "vocab.txt").write_text("\n".join(pieces))
    table = torch.randn(len(pieces), 16, generator=torch.Generator().manual_seed(0))
    save_file({"embeddings.word_embeddings.weight": table}, folder / "model.safetensors")
    return str(folder)


def draw_bins(path, rng):
    """Three boxes. Two are of one colour, and only their sides tell them apart."""
    twin, other = rng.choice(list(PAINTS), 2, replace=False)
    image, objects = Image.new("RGB", (128, 96)), []
    columns = rng.permutation(3).tolist()
    for column, paint in zip(columns, (twin, twin, other), strict=True):
        x, y = 40 * column + rng.uniform(1, 12), rng.uniform(1, 60)
        ImageDraw.Draw(image).rectangle((x, y, x + 24, y + 30), PAINTS[paint])
        side = "" if paint == other else "left " if column == min(columns[:2]) else "right "
        objects.append(
            {
                "dest_box": "tl",
                "bbox": {"x": x, "y": y, "width": 24.25, "height": 30.5},
                "instructions": [f"Move the {side}{paint} box to the bin.", f"the {side}{paint} box"],
            }
        )
    image.save(path)
    return {"image_file": path.name, "pcd_file": f"{path.stem}.pcd", "objects": objects}


@pytest.fixture
def make_release(tmp_path, monkeypatch):
    monkeypatch.setenv("HOMEBODY_HOME", str(tmp_path / "home"))

    def make(train=3, validation=2):
        root, rng, numbers = tmp_path / "dataset", np.random.default_rng(0), count(1)
        (root / "image_file").mkdir(parents=True)
        for split, size in (("train", train), ("validation", validation)):
            lines = [draw_bins(root / "image_file" / f"{next(numbers)}.png", rng) for _ in range(size)]
            (root / f"en.{split}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return root

    return make


@pytest.fixture
def backbone(monkeypatch):
    """Gives the colour at each box's centre, and counts its calls."""

    class Backbone:
        calls = 0

        def __init__(self, name):
            pass

        def embed_crops(self, picture, corners):
            Backbone.calls += 1
            centres = (corners[:, :2] + corners[:, 2:]) / 2 * picture.size
            return np.array([picture.getpixel((int(x), int(y))) for x, y in centres]) / 255 - 0.5

    monkeypatch.setattr("homebody.evaluation.fetch.pfn_pic.Siglip", Backbone)
    return Backbone
