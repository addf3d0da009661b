"""Where to stop: near as much of the belief in possible goals as one viewpoint can be."""

import numpy as np
import torch

from homebody.agents.navigation.beliefs import Beliefs, Errands
from homebody.agents.navigation.lexicon import padded
from homebody.agents.navigation.navigator import NEVER
from homebody.agents.navigation.paths import SLOTS, STOP
from homebody.agents.navigation.speaker import Speaker, walk_of
from homebody.core.arrays import Floats, Ints

HEARD = 12
"""The speaker judges so many of the likeliest paths."""
OWN_WEIGHT, SPEAKER_WEIGHT = 0.5, 0.5


def goal_chances(beliefs: Beliefs, speaker: Speaker, episodes: Ints) -> Floats:
    """That each node is the goal, once the speaker has judged how well its path explains the words."""
    stops = beliefs.leaf_scores()[beliefs.tensor(episodes).long(), STOP::SLOTS]
    scores, nodes = stops.topk(min(HEARD, stops.shape[1]), dim=1)
    rows, ranks = (scores > NEVER / 2).nonzero(as_tuple=True)
    owners, ends = episodes[rows.cpu().numpy()], nodes[rows, ranks].tolist()
    ways = padded([beliefs.paths.way(*pair) for pair in zip(owners, ends, strict=True)], -1)
    errands = Errands(*(field[owners] for field in beliefs.errands))
    walk = walk_of(beliefs.atlas, beliefs.lexicon, errands, ways, stops.device)
    explained = speaker(walk, beliefs.tensor(errands.words).long())
    blended = torch.full_like(stops, NEVER)
    blended[rows, nodes[rows, ranks]] = OWN_WEIGHT * scores[rows, ranks] + SPEAKER_WEIGHT * explained
    return np.asarray(blended.softmax(1).cpu())
