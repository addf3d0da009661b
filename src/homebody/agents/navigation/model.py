"""The networks of one agent with their lexicon, and the safetensors file that holds them."""

from pathlib import Path

import msgspec
import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from homebody.agents.navigation.atlas import Atlas
from homebody.agents.navigation.beliefs import Beliefs, Errands
from homebody.agents.navigation.config import Config
from homebody.agents.navigation.deliberation import COMMIT, NODES, Choose, Deliberation
from homebody.agents.navigation.explorer import Explorer
from homebody.agents.navigation.lexicon import Lexicon
from homebody.agents.navigation.navigator import Navigator
from homebody.agents.navigation.situations import Habits, Situations
from homebody.agents.navigation.speaker import Speaker
from homebody.core.arrays import Ints
from homebody.core.errors import HomebodyError

FORMAT = "navigation 1"


class Design(msgspec.Struct, frozen=True):
    benchmark: str
    split: str
    views: str
    sight_width: int
    width: int
    speaks: bool
    explores: bool
    history: str
    """How it was trained so far, for the card."""


class Model(torch.nn.Module):
    cost: torch.Tensor

    def __init__(self, design: Design, lexicon: Lexicon) -> None:
        super().__init__()
        self.design, self.lexicon = design, lexicon
        self.navigator = Navigator(lexicon, design.sight_width, design.width)
        self.speaker = Speaker(design.sight_width) if design.speaks else None
        self.explorer = Explorer() if design.explores else None
        self.register_buffer("cost", torch.tensor(0.05))

    def new_atlas(self) -> Atlas:
        return Atlas(self.lexicon, self.design.views, self.design.sight_width)

    def deliberation(self, atlas: Atlas, errands: Errands, config: Config) -> tuple[Deliberation, Choose]:
        """At the start of these episodes, with what `Deliberation.walk` needs."""
        count = len(errands.starts)
        habits = Habits(
            np.full(count, config.depth * (config.gate != "closed"), np.int32),
            np.full(count, config.backtrack, np.float32),
            np.full(count, config.cost or self.cost.item(), np.float32),
        )
        beliefs = Beliefs(self.navigator, self.lexicon, atlas, errands, NODES, config.gate != "closed")

        def choose(episodes: Ints, found: Situations) -> Ints:
            if self.explorer is None or config.gate == "closed":
                return np.full(len(episodes), COMMIT, np.int32)
            inputs = (found.option_features, found.state_features, found.options >= 0)
            gate, where = self.explorer(*map(beliefs.tensor, inputs))
            explores = ((gate > 0).cpu().numpy() | (config.gate == "open")) & (found.options[:, 0] >= 0)
            return np.where(explores, where.argmax(1).cpu().numpy(), COMMIT)

        return Deliberation(beliefs, habits, self.speaker), choose

    def save(self, path: Path) -> None:
        lexicon = self.lexicon
        tables = {"vectors": torch.from_numpy(lexicon.vectors), "rarity": torch.from_numpy(lexicon.rarity)}
        tensors = {name: tensor.half().contiguous() for name, tensor in (self.state_dict() | tables).items()}
        # One entry, as safetensors would write several in any order.
        header = msgspec.json.encode([self.design, lexicon.words]).decode()
        path.write_bytes(save(tensors, {FORMAT: header}))

    @classmethod
    def load(cls, path: Path) -> "Model":
        remedy = "give --weights a file that `homebody train navigator` or `active-vln` wrote"
        try:
            with safe_open(path, "pt") as file:
                if FORMAT not in (metadata := file.metadata() or {}):
                    raise HomebodyError(f"{path} holds another model, or a newer format: {remedy}.")
                tensors = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
            design, words = msgspec.json.decode(metadata[FORMAT], type=tuple[Design, list[str]])
            model = cls(design, Lexicon(words, tensors.pop("vectors").numpy(), tensors.pop("rarity").numpy()))
            model.load_state_dict(tensors)
        except (SafetensorError, OSError, KeyError, ValueError, RuntimeError):
            raise HomebodyError(f"{path} is missing, damaged or no safetensors file: {remedy}.") from None
        return model.eval()
