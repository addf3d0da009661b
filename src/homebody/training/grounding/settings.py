"""The options of `homebody train tdu-regions` and `homebody train tdu`."""

from typing import Annotated

from msgspec import Meta

from homebody.grounding.queries import Context
from homebody.training.encoders import DEFAULT_ENCODER
from homebody.training.settings import BatchSize, Bfloat16, Epochs, LearningRate, LoopSettings, WeightDecay

TERMS = "MIT. ALFRED is MIT, by Shridhar et al. 2020 and their annotators."


class RegionSettings(LoopSettings, frozen=True, kw_only=True):
    model = "tdu-regions"
    epochs: Epochs = 5
    batch_size: BatchSize = 512
    learning_rate: LearningRate = 6e-3
    weight_decay: WeightDecay = 0.05
    alfred_frames: Annotated[int, Meta(ge=0, le=10**6, description="Frames of ALFRED's rooms.")] = 54_000
    generated_frames: Annotated[int, Meta(ge=1, le=10**6, description="Frames of generated rooms.")] = 14_000
    bfloat16: Bfloat16 = True


class ModelSettings(LoopSettings, frozen=True, kw_only=True):
    """What the recipes for rendered rooms and for PFN-PIC share."""

    batch_size: BatchSize = 128
    learning_rate: LearningRate = 5e-3
    weight_decay: WeightDecay = 0.1
    width: Annotated[int, Meta(ge=8, le=1024, multiple_of=4, description="Features for each token.")] = 96
    layers: Annotated[int, Meta(ge=1, le=24, description="Blocks of the joint transformer.")] = 2
    context: Annotated[
        Context, Meta(description="The regions read beside a candidate: all, the nearest half or quarter.")
    ] = "all"
    late_fusion: Annotated[bool, Meta(description="Join the candidate only after the transformer.")] = False
    sentence: Annotated[bool, Meta(description="Read the sentence. Without it, a baseline.")] = True
    pretrained: Annotated[bool, Meta(description="Take the encoder's word vectors, not random ones.")] = True
    encoder: Annotated[
        str, Meta(description="The BERT model that lends its word pieces: a Hugging Face name or a folder.")
    ] = DEFAULT_ENCODER


class TduSettings(ModelSettings, frozen=True, kw_only=True):
    model = "tdu"
    epochs: Epochs = 5
    alfred_passes: Annotated[
        int, Meta(ge=0, le=100, description="Passes over ALFRED's sentences in an epoch. 0 needs no data.")
    ] = 2
    generated_frames: Annotated[int, Meta(ge=0, le=10**6, description="Frames with look-alikes.")] = 12_000
    regions: Annotated[
        str, Meta(description="A run of `homebody train tdu-regions`; the shipped encoder if empty.")
    ] = ""
    tune_regions: Annotated[bool, Meta(description="Train that run's encoder on, with the rest.")] = False
