"""`homebody ground` on held-out collages, and the backbones' margins and noise on them.

The collages are layouts of the kind that `tdu` trains on, painted with tinted cut-out photos, so here the
real backbones take the place of the recipe's model of them. STAMPS is the folder of Tux Paint's stamps
(Debian: tuxpaint-stamps-default, /usr/share/tuxpaint/stamps).
"""

import argparse
from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np
from photo_accuracy import Trial, add_model_options, grounder_of, report
from PIL import Image, ImageFilter, ImageOps

from homebody.grounding.photos.boxes import areas, ious
from homebody.grounding.photos.phrases import read
from homebody.grounding.photos.reader import Photo
from homebody.grounding.photos.regions import LOOKS, NAME
from homebody.training.photos.examples import boxed
from homebody.training.photos.scenes import KINDS, Scene, make_scene
from homebody.training.photos.speaker import speak
from homebody.training.photos.wording import COLOURS, wording

SIZE = np.array([640, 480, 640, 480])
SENTENCES = 6
STAMPS = {
    "cow": "cow_white cow bull", "sheep": "sheep ram sheep_lamb", "horse": "horse", "dog": "dog dingo",
    "elephant": "elephant", "bear": "bear european-bear", "teddy bear": "edward_bear", "mug": "mug",
    "teapot": "teapot", "car": "sedan beetle sportscar2", "bus": "green_korean_bus", "duck": "duck drake",
    "apple": "apple_fuji apple_red apple_green", "hat": "blue_fedora tophat", "toilet": "toilet",
    "guitar": "guitar2 guitar_classical", "giraffe": "giraffe", "pear": "pear", "rabbit": "rabbit rabbit-2",
}  # fmt: skip
TINTS = ((190, 40, 35), (50, 80, 180), (50, 140, 60), (220, 195, 50), (230, 230, 225), (35, 35, 35))


def collage(random, stamps):
    """A picture, its scene and the names of its kinds. Things that end up mostly hidden are left out."""
    scene, names = make_scene(random), random.sample(sorted(STAMPS), KINDS + 1)
    picture = Image.new("RGB", (640, 480), tuple(random.randint(90, 180) for _ in range(3)))
    for path in random.sample(sorted(path for path in stamps.values() if "plants" in path.parts), 8):
        plant = Image.open(path).convert("LA").convert("RGBA").resize((300, 300))
        picture.paste(plant, (random.randint(-100, 500), random.randint(-100, 400)), plant)
    picture = picture.filter(ImageFilter.GaussianBlur(4))
    owners, painted = np.full((480, 640), -1), {}
    for thing in np.argsort(-areas(scene.corners)):
        stamp = Image.open(stamps[random.choice(STAMPS[names[scene.kinds[thing]]].split())]).convert("RGBA")
        left, top, right, bottom = (scene.corners[thing] * SIZE).round().astype(int).tolist()
        stamp = stamp.crop(stamp.getbbox())
        side = (2 * min(right - left, bottom - top) + 2 * max(right - left, bottom - top)) // 4
        stamp = ImageOps.contain(stamp, (max(right - left, side), max(bottom - top, side)))
        grey = ImageOps.autocontrast(stamp.convert("L"), mask=stamp.getchannel("A"))
        tint = TINTS[scene.looks[thing]]
        tinted = Image.blend(
            ImageOps.colorize(grey, "black", "white", tint), Image.new("RGB", grey.size, tint), 0.3
        )
        corner, mask = ((left + right - stamp.width) // 2, bottom - stamp.height), Image.new("L", (640, 480))
        mask.paste(stamp.getchannel("A"), corner)
        covered = np.asarray(mask) > 127
        if not covered.any() or any(
            ((owners == other) & ~covered).sum() < 0.6 * pixels for other, pixels in painted.items()
        ):
            continue
        picture.paste(tinted, corner, stamp)
        owners[covered], painted[thing] = thing, covered.sum()
        scene.corners[thing] = np.array(mask.getbbox()) / SIZE
    return picture, Scene(*(part[list(painted)] for part in scene)), names


def trials_of(picture, scene, names, random):
    photo, rng = Photo(picture), np.random.default_rng(random.getrandbits(32))
    pixels = scene.corners * SIZE
    pixels[:, 2:] -= pixels[:, :2]
    things = [tuple(box) for box in scene.corners.tolist()]
    offered = {things.index(tuple(box)) for box in boxed(scene, 0, rng).tolist()}
    meanings = {speak(scene, random)._replace(subtle=False) for _ in range(SENTENCES)}
    meanings = sorted(meaning for meaning in meanings if meaning.target >= 0)
    given = sorted(offered | {meaning.target for meaning in meanings})
    return [
        Trial(
            photo,
            wording(each, scene, random, names, plain=True),
            pixels[given].tolist(),
            given.index(each.target),
        )
        for each in meanings
    ]


def measure(grounder, photo, scene, names, boxes, found):
    """Adds how far each thing's logits lead those of the others, by what they have in common."""
    corners = photo.corners(boxes)
    things = ious(corners, scene.corners).argmax(axis=1)
    kinds, looks = scene.kinds[things], scene.looks[things]
    for own in range(len(things)):
        reading = read(f"the {COLOURS[looks[own]]} {names[kinds[own]]}".split())
        _, regions, siglip = grounder.consult(grounder.sight(photo), reading, corners)
        for source, logits in (
            ("OWL-ViT, name", regions.logits[:, NAME]),
            ("OWL-ViT, colour and name", regions.logits[:, LOOKS]),
            ("SigLIP, colour and name", siglip),
        ):
            found[source]["level"].append(logits[own])
            for other in set(range(len(things))) - {own}:
                differs = (
                    "kind"
                    if kinds[other] != kinds[own]
                    else "colour"
                    if looks[other] != looks[own]
                    else "twin"
                )
                found[source][f"over another {differs}"].append(logits[own] - logits[other])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stamps", type=Path, metavar="STAMPS")
    parser.add_argument("--collages", type=int, default=24)
    add_model_options(parser)
    options = parser.parse_args()
    grounder, paths = grounder_of(options), sorted(options.stamps.rglob("*.png"))
    stamps = {path.stem: path for path in paths if not {"cartoon", "symbols"} & set(path.parts)}
    trials, absent, found = [], [], defaultdict(lambda: defaultdict(list))
    for number in range(options.collages):
        random = Random(f"collage {number}")
        picture, scene, names = collage(random, stamps)
        trials += (asked := trials_of(picture, scene, names, random))
        photo, boxes = asked[0].photo, asked[0].boxes
        measure(grounder, photo, scene, names, boxes, found)
        absent.append([grounder(photo, f"the {names[-1]}", each).verdict == "none" for each in (boxes, None)])
    for source, leads in found.items():
        print(
            source,
            *(f"{name} {np.mean(v):.1f} ± {np.std(v):.1f}" for name, v in sorted(leads.items())),
            sep="; ",
        )
    report(grounder, {"collages": trials})
    given, own = np.mean(absent, axis=0)
    print(
        f"\nAsked for a thing that is not there, none fits: {given:.0%} with given boxes, {own:.0%} without."
    )


if __name__ == "__main__":
    main()
