import numpy as np
import pytest
from PIL import Image

from homebody.core.errors import HomebodyError
from homebody.grounding.photos import reader
from homebody.grounding.photos.reader import Photo

UPRIGHT = Image.fromarray(
    np.kron(
        np.array([[[200, 30, 30], [30, 200, 30], [255, 255, 255]], [[30, 30, 200], [0, 0, 0], [99, 99, 99]]]),
        np.ones((32, 32, 1)),
    ).astype(np.uint8)
)
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def assert_shows(source, expected=UPRIGHT):
    photo = Photo(source)
    assert photo.size == expected.size and photo.picture().mode == "RGB"
    assert np.abs(np.asarray(photo.picture(), int) - np.asarray(expected.convert("RGB"))).mean() < 4


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_a_photo_is_turned_as_its_exif_says(tmp_path, suffix, orientation):
    exif, path = Image.Exif(), tmp_path / f"photo.{suffix}"
    exif[0x0112] = orientation
    UPRIGHT.transpose(STORED_AS[orientation]).save(path, exif=exif)
    assert_shows(path)
    assert_shows(Image.open(path))


@pytest.mark.parametrize(
    ("mode", "suffix"),
    [("CMYK", "jpg"), ("CMYK", "tiff"), ("RGBA", "webp"), ("RGB", "bmp"), ("RGB", "gif"), ("RGB", "avif")],
)
def test_colour_modes_and_formats(tmp_path, mode, suffix):
    UPRIGHT.convert(mode).save(tmp_path / f"photo.{suffix}")
    assert_shows((tmp_path / f"photo.{suffix}").rename(tmp_path / "no suffix, é"))


@pytest.mark.parametrize(
    ("kind", "scale", "suffix"),
    [("u1", 1, "jpg"), ("u2", 257, "png"), (">u2", 257, "tiff"), ("u2", 257, "pgm"), ("f4", 1 / 255, "tiff")],
)
def test_greys_of_any_depth(tmp_path, kind, scale, suffix):
    grey = UPRIGHT.convert("L")
    Image.fromarray((np.asarray(grey, float) * scale).astype(kind)).save(tmp_path / f"photo.{suffix}")
    assert_shows(tmp_path / f"photo.{suffix}", grey)


def test_what_is_transparent_shows_as_white(tmp_path):
    pixels = np.array(UPRIGHT.convert("RGBA"))
    pixels[:32, 64:] = (255, 0, 255, 0)
    Image.fromarray(pixels).save(tmp_path / "photo.png")
    assert_shows(tmp_path / "photo.png")
    assert_shows(pixels)


def test_a_large_jpeg_is_decoded_no_finer_than_asked(tmp_path):
    UPRIGHT.resize((2400, 1600)).save(tmp_path / "photo.jpg")
    photo = Photo(tmp_path / "photo.jpg")
    assert (photo.picture(0.2).size, photo.size, photo.picture().size) == ((600, 400), *[(2400, 1600)] * 2)


def test_bad_files_are_refused(tmp_path, monkeypatch):
    UPRIGHT.save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:90])
    (tmp_path / "notes.jpg").write_text("milk, eggs")
    (tmp_path / "empty.jpg").touch()
    causes = {"cut.png": "cannot be decoded", "notes.jpg": "not an image", "empty.jpg": "not an image"}
    for name, cause in (causes | {"gone.jpg": "No such file", ".": "Cannot read"}).items():
        with pytest.raises(HomebodyError, match=cause):
            Photo(tmp_path / name).picture()
    monkeypatch.setattr(reader, "MAX_MEGAPIXELS", 0.006)
    with pytest.raises(HomebodyError, match="megapixels"):
        Photo(tmp_path / "whole.png").picture()


def test_a_box_may_overshoot_by_rounding():
    corners = Photo(UPRIGHT).corners([(-0.4, 16, 96.9, 48.01)])
    assert corners.tolist() == [[0, 0.25, 1, 1]]


@pytest.mark.parametrize(
    ("box", "cause"),
    [
        ((50, 10, 50, 10), "outside the picture, which is 96 by 64"),
        ((-3, 0, 9, 9), "outside"),
        ((96, 0, 1, 9), "outside"),
        ((0.1, 0.1, 0.5, 0.5), "under a pixel"),
        ((9, 9, -5, 5), "under a pixel"),
        ((1, 2, 3), "four numbers"),
        ((1, 2, 3, float("nan")), "four numbers"),
        ("1234", "four numbers"),
        (7, "four numbers"),
    ],
)
def test_bad_boxes_are_refused(box, cause):
    with pytest.raises(HomebodyError, match=cause):
        Photo(UPRIGHT).corners([box])
