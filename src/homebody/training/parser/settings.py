"""The options of `homebody train parser`. Both of its sets of networks follow them."""

from typing import Annotated

from msgspec import Meta

from homebody.training.settings import BatchSize, Epochs, LearningRate, LoopSettings, WeightDecay

TERMS = (
    "MIT. ALFRED is MIT, by Shridhar et al. 2020 and their annotators. The goal networks' word embeddings "
    "derive from those of {encoder}, whose terms apply to them: the default encoder is Apache-2.0."
)


class ParserSettings(LoopSettings, frozen=True, kw_only=True):
    model = "parser"
    epochs: Epochs = 4
    batch_size: BatchSize = 64
    learning_rate: LearningRate = 6e-3
    weight_decay: WeightDecay = 0.05
    members: Annotated[int, Meta(ge=1, le=32, description="Networks in the ensemble.")] = 4
    width: Annotated[int, Meta(ge=4, le=1024, description="Features for each word.")] = 64
    dropout: Annotated[float, Meta(ge=0, lt=1, description="Dropout on the pooled features.")] = 0.3
    generated: Annotated[int, Meta(ge=0, le=10**6, description="Generated instructions to add.")] = 2500
    encoder: Annotated[
        str, Meta(description="The BERT model that lends its word vectors: a Hugging Face name or a folder.")
    ] = "sentence-transformers/all-MiniLM-L6-v2"
