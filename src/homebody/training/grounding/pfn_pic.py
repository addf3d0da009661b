"""Training `tdu` on PFN-PIC's photos."""

from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta
from rich.console import Console
from rich.progress import track

from homebody.data.pfn_pic import FIT, HELD_OUT, PfnPicStore
from homebody.evaluation.fetch.pfn_pic import BACKBONE, RECIPE, PhotoRegions, requests_about
from homebody.grounding.photos.siglip import SIGLIP
from homebody.training.cards import Card, Trained
from homebody.training.grounding.examples import Example
from homebody.training.grounding.fitting import ExampleRecipe
from homebody.training.grounding.settings import ModelSettings
from homebody.training.loop import fit


class PfnPicSettings(ModelSettings, frozen=True, kw_only=True):
    model = RECIPE
    backbone: Annotated[
        str,
        Meta(description="The SigLIP model that gives the region features: a Hugging Face name or a folder."),
    ] = SIGLIP


def train(settings: PfnPicSettings) -> Trained:
    """Train tdu on PFN-PIC. The features of its boxes take hours the first time, and are kept."""
    store = PfnPicStore.open()
    folder = Path(settings.backbone).expanduser()
    backbone = str(folder.resolve()) if folder.is_dir() else settings.backbone  # For use from any folder.
    regions = PhotoRegions(store, backbone)

    def examples(split: str) -> list[Example]:
        found = []
        for picture in track(store.images(split), split, console=Console(stderr=True)):
            features, locations = regions(picture)
            everything = np.arange(len(features), dtype=np.int32)
            found += [
                Example(each.sentence, features, locations, everything, each.target)
                for each in requests_about(picture)
            ]
        return found

    return fit(
        PfnPicRecipe(examples(FIT), {"": examples(HELD_OUT)}, BACKBONE + backbone, settings),
        settings,
    )


class PfnPicRecipe(ExampleRecipe):
    def card(self) -> Card:
        return Card(
            "Target-dependent UNITER: the probability that a box in a photo is the thing that a sentence "
            f"asks for. It reads the features that {self.features.removeprefix(BACKBONE)} gives each box.",
            f"{len(self):,} English sentences of PFN-PIC's train split. Chosen on its held-out photos.",
            "PFN-PIC is CC BY 4.0, by Preferred Networks, Inc. (Hatori et al. 2018). The terms of the "
            f"backbone and of {self.settings.encoder} apply too.",
        )
