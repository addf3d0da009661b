"""The ablations of Target-dependent UNITER, over three seeds and on a short schedule that they all share.

    homebody train tdu-regions
    python benchmarks/grounding_ablations.py runs/tdu-regions

Repeat the command to resume it. Thresholds are chosen on train_held_out, and figures are of valid_unseen and
of generated rooms that training never saw.
"""

import argparse
import json
from pathlib import Path
from statistics import fmean, stdev

import torch

from homebody.cli.console import print_table
from homebody.core.weights import Network
from homebody.data.alfred.splits import HELD_OUT
from homebody.grounding.grounder import ENCODER, METADATA
from homebody.training.grounding.examples import Encoding, Example, alfred_examples, generated_examples
from homebody.training.grounding.fitting import figures_of
from homebody.training.grounding.recipe import TduRecipe, TunedRecipe
from homebody.training.grounding.settings import TduSettings
from homebody.training.lookalikes import FIRST_SEEDS
from homebody.training.loop import fit

SHORT = {"epochs": 1, "alfred_passes": 1, "generated_frames": 900, "width": 64, "batch_size": 32}
VARIANTS = {
    "All regions": {},
    "Proximal regions": {"context": "proximal"},
    "Few regions": {"context": "few"},
    "Late fusion": {"late_fusion": True},
    "No pretraining": {"pretrained": False},
    "Tuned region features": {"tune_regions": True},
}
COLUMNS = {
    "valid_unseen binary": ("valid_unseen", "binary_accuracy"),
    "top-1": ("valid_unseen", "top1"),
    "top-1 among alike": ("valid_unseen", "top1_among_alike"),
    "Look-alikes binary": ("lookalikes", "binary_accuracy"),
    "top-1 among alike ": ("lookalikes", "top1_among_alike"),
}
TEST_FRAMES = 300


def trained(settings: TduSettings, examples: list, held_out: list, tests: dict[str, list[Example]]) -> dict:
    class Scored(TunedRecipe if settings.tune_regions else TduRecipe):
        """Writes its figures in place of its weights."""

        suffix = ".json"

        def export(self, model: torch.nn.Module, path: Path) -> None:
            threshold, cpu = self.threshold(model), torch.device("cpu")
            figures = {
                name: figures_of(test, self.probabilities(model, test, cpu), threshold)
                for name, test in tests.items()
            }
            path.write_text(json.dumps(figures))

    path = settings.weights_path(Scored.suffix)
    if not path.exists():
        fit(Scored(examples, {"": held_out}, settings), settings)
    return json.loads(path.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("regions", type=Path, help="a run of `homebody train tdu-regions`")
    parser.add_argument("--out", type=Path, default=Path("runs/tdu-ablations"))
    options = parser.parse_args()
    encoding = Encoding(Network(options.regions / ENCODER, METADATA, "tdu-regions"), keep_sights=True)
    examples = alfred_examples("train", encoding)[::3]
    examples += generated_examples(FIRST_SEEDS["train"], SHORT["generated_frames"], encoding, weighted=True)
    held_out = alfred_examples(HELD_OUT, encoding)[::8]
    lookalikes = generated_examples(FIRST_SEEDS["held_out"], TEST_FRAMES, encoding, weighted=False)
    tests = {
        "valid_unseen": alfred_examples("valid_unseen", encoding),
        "lookalikes": [each for each in lookalikes if each.target >= 0 and len(each.alike) > 1],
    }
    runs = {name: [] for name in VARIANTS}
    for seed in range(3):
        for name, changes in VARIANTS.items():
            out = options.out / f"{name.lower().replace(' ', '-')}-{seed}"
            settings = TduSettings(out=str(out), seed=seed, regions=str(options.regions), **SHORT, **changes)
            runs[name].append(trained(settings, examples, held_out, tests))
    print(f"{len(examples):,} examples; tests:", {name: len(test) for name, test in tests.items()})
    rows = []
    for name, seeds in runs.items():
        columns = ([100 * run[test][figure] for run in seeds] for test, figure in COLUMNS.values())
        rows.append([name, *(f"{fmean(values):.1f} ± {stdev(values):.1f}" for values in columns)])
    print_table(["Variant", *COLUMNS], rows)


if __name__ == "__main__":
    main()
