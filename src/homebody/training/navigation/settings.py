"""The options of `homebody train route-warm-up`, `navigator` and `active-vln`."""

from typing import Annotated, Literal

from msgspec import Meta

from homebody.training.encoders import DEFAULT_ENCODER
from homebody.training.settings import BatchSize, Bfloat16, Epochs, LearningRate, LoopSettings, WeightDecay


class WarmUpSettings(LoopSettings, frozen=True, kw_only=True):
    model = "route-warm-up"
    epochs: Epochs = 56
    batch_size: BatchSize = 96
    learning_rate: LearningRate = 3e-3
    weight_decay: WeightDecay = 0.15
    benchmark: Annotated[Literal["r2r", "homes"], Meta(description="What to train on.")] = "r2r"
    split: Annotated[str, Meta(description="If empty: train_fit of r2r, or train of homes.")] = ""
    views: Annotated[str, Meta(description="captions, none or features:NAME.")] = "captions"
    encoder: Annotated[str, Meta(description="The sentence encoder's name or folder.")] = DEFAULT_ENCODER
    width: Annotated[int, Meta(ge=8, le=2048, multiple_of=8, description="Of the LSTM.")] = 128
    spoken: Annotated[
        int, Meta(ge=0, le=10**7, description="Instructions for the speaker to write; 0 trains no speaker.")
    ] = 200_000
    speaker_epochs: Epochs = 10
    bfloat16: Bfloat16 = True


class NavigatorSettings(LoopSettings, frozen=True, kw_only=True):
    model = "navigator"
    epochs: Epochs = 3
    batch_size: BatchSize = 96
    learning_rate: LearningRate = 6e-3
    start: Annotated[
        str, Meta(description="The weights of `homebody train route-warm-up`, or its folder.")
    ] = "runs/route-warm-up"
    reward: Annotated[
        Literal["metres", "signs"],
        Meta(description="metres: the distance gained, and 3 or -3 to stop. signs: 1 or -1, and 2 or -2."),
    ] = "metres"
    bfloat16: Bfloat16 = True


class ActiveSettings(NavigatorSettings, frozen=True, kw_only=True):
    model = "active-vln"
    budget: Annotated[
        float,
        Meta(gt=0, description="The mean metres of walking that the gate may use in held-out buildings."),
    ] = 19.5
