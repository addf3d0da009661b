"""Seconds that `homebody ground` takes, beside the same forward passes in transformers, in float32.

The photo is made up: time depends on its size and not on what it shows. Set OMP_NUM_THREADS=1 for one core.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import OwlViTForObjectDetection, SiglipModel, logging

from homebody.grounding.photos.grounder import PhotoGrounder
from homebody.grounding.photos.owl import OWL
from homebody.grounding.photos.sight import WINDOWS
from homebody.grounding.photos.siglip import SIGLIP

SENTENCES = ("the {} bottle next to the cup", "second {} mug from the left", "the {} bowl under the shelf")
CASES = (("2 boxes", 2, (640, 480)), ("Own regions", 0, (640, 480)), ("Own regions, 50 MP", 0, (8160, 6120)))


def seconds(clock, function, *arguments):
    start = clock()
    function(*arguments)
    return clock() - start


def reference_passes(clock):
    """Seconds for OWL-ViT on a photo and a text, for SigLIP on a picture, and for SigLIP on a text."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    owl, siglip = OwlViTForObjectDetection.from_pretrained(OWL), SiglipModel.from_pretrained(SIGLIP)
    passes = (
        lambda: owl(torch.ones(1, 16, dtype=torch.int64), torch.rand(1, 3, 768, 768)),
        lambda: siglip.vision_model(torch.rand(1, 3, 224, 224)),
        lambda: siglip.text_model(torch.ones(1, 64, dtype=torch.int64)),
    )
    with torch.inference_mode():
        return [min(seconds(clock, forward) for _ in range(3)) for forward in passes]


def photo(folder, size, seed):
    path, noise = folder / f"{seed}.jpg", np.random.default_rng(seed).integers(256, size=(480, 640, 3))
    Image.fromarray(noise.astype(np.uint8)).resize(size, Image.Resampling.BILINEAR).save(path, quality=90)
    return path


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine, with one thread")
    clock = time.process_time if parser.parse_args().cpu_time else time.perf_counter
    detecting, looking, reading = reference_passes(clock)
    print("| Case | Backbones' passes | First sentence | Ratio | Next sentence | Share of the first |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        grounder = PhotoGrounder(cache=folder / "photo-cache")
        grounder(photo(folder, (640, 480), len(CASES)), "a warm-up", [(0, 0, 99, 99)])
        for number, (case, count, size) in enumerate(CASES):
            path, boxes = photo(folder, size, number), [(200 * at, 99, 200, 300) for at in range(count)]
            sentences = [each.format(("red", "blue", "green")[number]) for each in SENTENCES]
            first, *later = (seconds(clock, grounder, path, sentence, boxes) for sentence in sentences)
            passes = detecting + (count + 1 if count else len(WINDOWS)) * looking + reading
            second = np.mean(later)
            row = (passes, first, first / passes, second, second / first)
            print(f"| {case} |", *(f"{figure:.3g} |" for figure in row))
        command = [Path(sys.executable).with_name("homebody"), "ground", folder / "1.jpg", "a new sentence"]
        start = time.perf_counter()
        subprocess.run(command, env=os.environ | {"HOMEBODY_HOME": name}, check=True, capture_output=True)
        print(
            f"\nA new process, for a new sentence about a cached photo: {time.perf_counter() - start:.2f} s"
        )


if __name__ == "__main__":
    main()
