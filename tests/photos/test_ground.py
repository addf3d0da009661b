"""`homebody ground` with the shipped tdu. Stand-ins for the backbones see coloured rectangles as mugs."""

import json

import huggingface_hub
import numpy as np
import pytest
from PIL import Image, ImageColor
from safetensors.numpy import save_file

import homebody
from homebody.grounding.photos import grounder, siglip
from homebody.grounding.photos.owl import Detections
from homebody.viewer import photos

THINGS = {
    (20, 150, 100, 120): "red mug",
    (160, 150, 100, 120): "blue mug",
    (300, 150, 100, 120): "red mug",
    (440, 150, 100, 120): "green mug",
    (545, 120, 80, 150): "yellow bottle",
}
BOXES = list(THINGS)
CORNERS = np.array([(x, y, x + w, y + h) for x, y, w, h in BOXES], np.float32) / np.float32([640, 400] * 2)


def fits(text):
    """For each thing, 0 less 3 for the wrong kind and 1 for the wrong colour."""
    colours = set(text.split()) & set(ImageColor.colormap)
    looks = [thing.split() for thing in THINGS.values()]
    return np.float32([-3 * (kind not in text) - bool(colours - {colour}) for colour, kind in looks])


class Backbone:
    identity, passes = "stand-in", 0

    def __init__(self, _):
        pass

    def detect(self, picture):
        Backbone.passes += 1
        return Detections(CORNERS, np.column_stack([np.eye(5), np.full(5, -0.8)]))

    def embed_texts(self, texts):
        return np.array([fits(text) for text in texts])

    def look(self, picture, window):
        Backbone.passes += 1
        return np.zeros(1)

    def embed_crops(self, picture, corners):
        Backbone.passes += 1
        return self.embed_within(None, None, corners)

    def embed_within(self, looks, windows, corners):
        return np.eye(5)[np.abs(corners[:, None] - CORNERS).sum(axis=2).argmin(axis=1)]

    def embed_text(self, text):
        return 4.5 * fits(text) - 2

    def logits(self, regions, text):
        return regions @ text

    def knows(self, word):
        return False


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    monkeypatch.setenv("HOMEBODY_HOME", str(tmp_path / "home"))
    picture = Image.new("RGB", (640, 400), "white")
    for (x, y, width, height), thing in THINGS.items():
        picture.paste(thing.split()[0], (x, y, x + width, y + height))
    picture.save(tmp_path / "shelf.png")
    photos._grounder.cache_clear()
    yield tmp_path / "shelf.png"
    photos._grounder.cache_clear()


@pytest.fixture
def backbones(monkeypatch):
    monkeypatch.setattr(grounder, "Owl", Backbone)
    monkeypatch.setattr(grounder, "Siglip", Backbone)
    return Backbone


@pytest.mark.parametrize("boxes", [BOXES, None], ids=["given", "own"])
@pytest.mark.parametrize(
    ("sentence", "meant"),
    [
        ("left mug", 0),
        ("the mug on the right", 3),
        ("2nd mug from the rigth", 2),
        ("the blue one", 1),
        ("red mug on the right", 2),
        ("the mug next to the bottle", 3),
        ("the red mug left of the blue mug", 0),
        ("Please bring me the bottle.", 4),
    ],
)
def test_it_picks_the_thing_meant(shelf, backbones, boxes, sentence, meant):
    answer = homebody.ground(shelf, sentence, boxes)
    assert answer.best.box == pytest.approx(BOXES[meant], abs=1)
    assert answer.verdict != "none"


def test_it_says_when_two_are_close_or_none_fits(shelf, backbones, command):
    assert "It is close between box" in command("ground", shelf, "the red mug").out
    assert "It is close between box" in command("ground", shelf, "that one").out
    assert "Nothing fits" in command("ground", shelf, "the giraffe").out
    assert "It is box 1" in command("ground", shelf, "the", "blue", "mug").out


def test_json_keeps_given_boxes_in_order_and_ranks_its_own(shelf, backbones, command):
    boxes = [[440, 150, 100.25, 120], [20, 150, 100, 120]]
    given = json.loads(
        command(
            "ground", shelf, "left mug", "--json", "--box=440,150,100.25,120", "--box", "[20, 150, 100, 120]"
        ).out
    )
    assert [candidate["box"] for candidate in given["candidates"]] == boxes
    assert (given["best"], given["verdict"]) == (1, "sure")
    assert [word["word"] for word in given["attention"]["words"]] == ["left", "mug"]
    assert sum(region["share"] for region in given["attention"]["regions"]) == pytest.approx(1, abs=0.01)
    own = json.loads(command("ground", shelf, "right mug", "--json").out)
    chances = [candidate["probability"] for candidate in own["candidates"]]
    assert chances == sorted(chances, reverse=True) and sum(chances) <= 1 + 1e-9


@pytest.mark.parametrize("boxes", [BOXES, None], ids=["given", "own"])
def test_a_second_sentence_makes_no_pass_over_the_photo(shelf, backbones, boxes):
    first, passes = homebody.ground(shelf, "left mug", boxes), backbones.passes
    photos._grounder.cache_clear()  # As in a new process.
    homebody.ground(shelf, "the bottle", boxes)
    assert homebody.ground(shelf, "left mug", boxes) == first and backbones.passes == passes


def test_without_the_cache_nothing_is_stored(shelf, backbones, command):
    assert command("ground", shelf, "left mug", "--no-cache").status == 0
    assert not (shelf.parent / "home").exists()


def test_drawings_mark_the_answer(shelf, backbones, tmp_path):
    homebody.ground(shelf, "blue mug", BOXES, draw=tmp_path / "a.png", attention=tmp_path / "b.png")
    for name in "ab":
        columns = np.flatnonzero(
            (np.asarray(Image.open(tmp_path / f"{name}.png")) == (60, 255, 120)).all(2).any(0)
        )
        assert columns[[0, -1]] / 1.6 == pytest.approx([160, 260], abs=2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([" ?! "], "has no words"),
        (["mug " * 61], "too long"),
        (["mug", "--box=600,0,99,99"], "outside the picture"),
        (["mug", "--box=1,2,three,4"], "not four numbers"),
        (["mug", *["--box=1,2,3,4"] * 101], "at most 100"),
        (["mug", "--draw=answer.txt"], "end its name in"),
        (["mug", "--draw=shelf.png"], "would overwrite"),
        (["mug", "--draw=shelf.png/answer.png"], "Cannot draw"),
        (["mug", "--weights=shelf.png"], "homebody train tdu-photos"),
    ],
)
def test_bad_input_gets_one_line(shelf, backbones, command, monkeypatch, words, cause):
    monkeypatch.chdir(shelf.parent)
    result = command("ground", shelf, *words)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1) and cause in result.err


def test_a_missing_or_damaged_backbone_gets_one_line(shelf, command, monkeypatch, tmp_path):
    def unreachable(*_):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", unreachable)
    assert "check the connection" in command("ground", shelf, "mug").err
    assert "has no model.safetensors" in command("ground", shelf, "mug", f"--siglip={tmp_path}").err
    (tmp_path / "model.safetensors").write_bytes(b"not a model")
    assert "is damaged" in command("ground", shelf, "mug", f"--siglip={tmp_path}").err


def test_a_wrong_folder_or_another_size_of_backbone_gets_one_line(shelf, command, monkeypatch, tmp_path):
    assert "is no folder" in command("ground", shelf, "mug", f"--siglip={tmp_path / 'absent'}").err
    tensors = {name: np.zeros((2, 2), np.float32) for name in siglip._SHAPES}
    save_file(tensors, tmp_path / "model.safetensors")
    assert "has other sizes than" in command("ground", shelf, "mug", f"--siglip={tmp_path}").err
    monkeypatch.setattr(siglip, "_SHAPES", {})
    (tmp_path / "tokenizer.json").write_text("{")
    assert "tokenizer of" in command("ground", shelf, "rare word", f"--siglip={tmp_path}").err
