"""`homebody train perception`: the region network, then the object network on fresh frames."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace
from rich.console import Console
from rich.progress import track

from homebody.core.errors import HomebodyError
from homebody.data.alfred.splits import HELD_OUT
from homebody.perception.frames import frame_files, read_frame
from homebody.perception.learned.networks import open_network
from homebody.perception.view import View
from homebody.training.cards import Trained
from homebody.training.loop import fit
from homebody.training.perception.examples import Footage
from homebody.training.perception.object_recipe import ObjectRecipe
from homebody.training.perception.region_recipe import RegionRecipe
from homebody.training.perception.tours import alfred_views, generated_views
from homebody.training.settings import BatchSize, Epochs, LearningRate, LoopSettings, WeightDecay

HELD_OUT_SHARE = 40
"""One held-out frame is drawn for this many training frames."""
MOST_FRAMES = 2_000_000


class PerceptionSettings(LoopSettings, frozen=True, kw_only=True):
    model = "perception"
    alfred_frames: Annotated[
        int, Meta(ge=0, le=MOST_FRAMES, description="Frames of ALFRED's train rooms, for each network.")
    ] = 110_000
    generated_frames: Annotated[
        int, Meta(ge=0, le=MOST_FRAMES, description="Frames of generated rooms, for each network.")
    ] = 30_000
    frames: Annotated[str, Meta(description="A folder of your own frames, under train/ and held_out/.")] = ""
    epochs: Epochs = 2
    batch_size: BatchSize = 24
    learning_rate: LearningRate = 3e-3
    weight_decay: WeightDecay = 0.05


def train(settings: PerceptionSettings) -> Trained:
    """The two networks of the `learned` perception mode. Each frame takes about 60 kB of memory."""
    if not (settings.alfred_frames or settings.generated_frames or settings.frames):
        raise HomebodyError("There are no frames: give --alfred-frames, --generated-frames or --frames.")
    regions = fit(RegionRecipe(_footage(settings, "regions")), _stage(settings, "regions"))
    recipe = ObjectRecipe(_footage(settings, "objects"), open_network(regions.weights))
    objects = fit(recipe, _stage(settings, "objects"))
    return Trained(objects.weights, {**regions.figures, **objects.figures})


def _stage(settings: PerceptionSettings, name: str) -> PerceptionSettings:
    return replace(settings, out=str(settings.folder / name), export=settings.export or str(settings.folder))


def _footage(settings: PerceptionSettings, stage: str) -> Footage:
    alfred, generated, seed = settings.alfred_frames, settings.generated_frames, f"{stage} {settings.seed}"
    own, own_held_out = (
        frame_files(Path(settings.frames, part)) if settings.frames else [] for part in ("train", "held_out")
    )
    views = chain(
        map(read_frame, own),
        islice(alfred_views("train", seed), alfred),
        islice(generated_views(seed), generated),
    )
    held_out = chain(
        map(read_frame, own_held_out),
        islice(alfred_views(HELD_OUT, "held out"), -(-alfred // HELD_OUT_SHARE)),
        islice(generated_views("held out"), -(-generated // HELD_OUT_SHARE)),
    )
    count = len(own) + alfred + generated
    return Footage(count, _tracked(views, count, f"frames for {stage}"), held_out, _description(settings))


def _tracked(views: Iterable[View], total: int, label: str) -> Iterator[View]:
    yield from track(views, label, total, console=Console(stderr=True))


def _description(settings: PerceptionSettings) -> str:
    sources = {
        f"{settings.alfred_frames:,} frames of ALFRED's rebuilt train rooms, less the held-out ones": (
            settings.alfred_frames
        ),
        f"{settings.generated_frames:,} frames of generated rooms": settings.generated_frames,
        f"the frames in {settings.frames}": settings.frames,
    }
    used = "; ".join(text for text, amount in sources.items() if amount)
    return f"Trained on {used}. Chosen on other rooms of the same sources."
