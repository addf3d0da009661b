"""The real backbones, which the first run downloads."""

import json

import numpy as np
import pytest
from PIL import Image, ImageDraw

from homebody.grounding.photos.owl import Owl
from homebody.grounding.photos.siglip import Siglip

TEXT = "2 red balls"


@pytest.fixture
def balls():
    picture = Image.new("RGB", (640, 400), "white")
    for left, colour in ((40, "red"), (240, "blue"), (440, "red")):
        ImageDraw.Draw(picture).ellipse((left, 120, left + 160, 280), colour)
    return picture


def test_the_backbones_agree_with_transformers(balls):
    """The figures are those of SiglipModel and OwlViTForObjectDetection in transformers 5.27."""
    siglip, owl = Siglip(), Owl()
    whole = siglip.embed_crops(balls, np.array([[0, 0, 1, 1]], np.float32))
    assert siglip.logits(whole, siglip.embed_text(TEXT)) == pytest.approx([-6.538], abs=0.02)
    found = owl.detect(balls)
    logits = found.logits(owl.embed_texts(["another text beside it", TEXT]))[:, 1]
    assert (logits.max(), logits.mean()) == pytest.approx((-2.198, -8.711), abs=0.02)
    assert found.corners[logits.argmax()] == pytest.approx([0.6768, 0.2934, 0.9415, 0.7023], abs=0.002)


def test_ground_finds_its_own_regions_in_a_turned_photo(balls, command, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    balls.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "balls.jpg", exif=exif)
    for sentence, left in (("the red ball on the right", 440), ("the blue ball", 240)):
        answer = json.loads(command("ground", tmp_path / "balls.jpg", sentence, "--json").out)
        assert answer["candidates"][0]["box"] == pytest.approx([left, 120, 160, 160], abs=15)
