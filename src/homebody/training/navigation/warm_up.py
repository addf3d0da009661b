"""`homebody train route-warm-up`: the imitation that `navigator` and `active-vln` both start from."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import torch
from msgspec.structs import replace

from homebody.agents.navigation.model import Design, Model
from homebody.envs.routes import open_routes
from homebody.training.cards import Trained
from homebody.training.loop import fit
from homebody.training.muon import Muon
from homebody.training.navigation.imitation import imitation_loss
from homebody.training.navigation.lessons import Lesson, panoramas_of
from homebody.training.navigation.school import BENCHMARKS, Pupil, RouteRecipe, School
from homebody.training.navigation.settings import WarmUpSettings
from homebody.training.navigation.speaking import SpeakerRecipe
from homebody.training.navigation.vocabulary import make_lexicon
from homebody.training.settings import LoopSettings
from homebody.viewpoints.routes import RouteSet

SPOKEN_SHARES = (0.88, 0.85, 0.55)
"""Of the batches at the start, middle and end, when there is a speaker."""


def train(settings: WarmUpSettings) -> Trained:
    """The speaker, then the navigator by imitation. Both navigation agents go on from these weights."""
    split = settings.split or BENCHMARKS[settings.benchmark].train
    routes = open_routes(settings.benchmark, split, settings.views)
    model = _untrained(settings, split, routes)
    school = School.of(model, routes)
    speaking = SpeakerRecipe(model, school, settings.bfloat16)
    if settings.spoken:
        stage = replace(
            settings, out=str(settings.folder / "speaker"), export="", epochs=settings.speaker_epochs
        )
        # Each process takes the best epoch from the file, as only the first one knows it.
        speaking.speaker.load_state_dict(_speaker_of(Model.load(fit(speaking, stage).weights)))
        speaking.speaker.eval()
    recipe = WarmUp(model, school, settings.bfloat16, lambda: speaking.spoken(settings.spoken, settings.seed))
    return fit(recipe, settings)


def _speaker_of(model: Model) -> dict[str, torch.Tensor]:
    assert model.speaker
    return model.speaker.state_dict()


def _untrained(settings: WarmUpSettings, split: str, routes: RouteSet) -> Model:
    captions = [text for _, seen in panoramas_of(routes) for text in dict.fromkeys(seen.captions or ())]
    lexicon = make_lexicon([route.instruction for route in routes.routes], captions, settings.encoder)
    features = next(panoramas_of(routes))[1].features
    width = features.shape[1] if features is not None else lexicon.vectors.shape[1] if captions else 1
    views = "captions" if captions else routes.views.name
    history = f"Warmed up by `{settings.command()}`."
    design = Design(
        settings.benchmark, split, views, width, settings.width, settings.spoken > 0, False, history
    )
    torch.manual_seed(settings.seed)
    return Model(design, lexicon)


class WarmUp(RouteRecipe):
    summary = "The imitation warm-up of `navigator` and `active-vln`."
    chosen_by, lower_is_better = "loss", True

    def __init__(
        self, model: Model, school: School, bfloat16: bool, speak: Callable[[], list[Lesson]]
    ) -> None:
        super().__init__(model, school, bfloat16)
        self._speak = speak

    @cached_property
    def _spoken(self) -> list[Lesson]:
        return self._speak()

    def build(self) -> torch.nn.Module:
        return Pupil(self, {"navigator": self.model.navigator})

    def optimiser(self, model: torch.nn.Module, settings: LoopSettings) -> torch.optim.Optimizer:
        return Muon(model, settings.learning_rate, settings.weight_decay)

    def practise(self, count: int, rng: np.random.Generator) -> torch.Tensor:
        course = self.school.train
        speaks = self.model.speaker and rng.random() < np.interp(self.progress, (0, 0.5, 1), SPOKEN_SHARES)
        exercise = self.school.exercise(self._spoken if speaks else course.lessons, count, rng)
        return imitation_loss(self.model, course.atlas, *exercise, updates=True)

    def evaluate(self, model: torch.nn.Module, device: torch.device) -> dict[str, float]:
        course = self.school.held_out
        losses = [
            imitation_loss(self.model, course.atlas, *each, updates=True).item()
            for each in course.in_batches()
        ]
        return {"loss": float(np.mean(losses))}
