"""A graph network over a frame's regions. A batch is one graph whose frames are not linked."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from homebody.core.measures import AREA, X, Y
from homebody.perception.learned.depth import LEAST_RATIO
from homebody.perception.learned.graph import ABOVE, AFTER, BEFORE, BELOW, BORDER_MEASURES, FOOT_X
from homebody.perception.learned.lines import FOCAL, HORIZONS
from homebody.training.perception import features as f
from homebody.training.perception.examples import NOTHING
from homebody.training.perception.features import columns

WIDTH, LINK, POOL, LAYERS = 96, 40, 24, 4
LEAST_ERROR = 0.002


class Outputs(NamedTuple):
    horizons: Tensor
    horizon: Tensor
    embeddings: Tensor
    classes: Tensor
    facings: Tensor
    """Logits for a level plane, one that faces the robot, one that runs ahead, and any other."""
    slope_choices: Tensor
    slopes: Tensor
    anchors: Tensor
    """Logits for being the floor, and for being in the hand."""
    guesses: Tensor
    steps: Tensor
    affinities: Tensor


def summed(values: Tensor, owners: Tensor, count: int) -> Tensor:
    return values.new_zeros(count, values.shape[1]).index_add(0, owners, values)


class Pooling:
    """A weighted mean over each region's group."""

    def __init__(self, owners: Tensor, weights: Tensor, count: int) -> None:
        self.owners, self.count = owners, count
        self.shares = weights / summed(weights, owners, count).index_select(0, owners)

    def means(self, values: Tensor) -> Tensor:
        return summed(values * self.shares, self.owners, self.count)

    def __call__(self, values: Tensor) -> Tensor:
        return self.means(values).index_select(0, self.owners)


class Wiring(NamedTuple):
    own: Tensor
    other: Tensor
    """Each pair twice: as it is given, then turned round."""
    shares: Tensor
    patches: Pooling
    frames: Pooling


def _encoder(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.BatchNorm1d(inputs), nn.Linear(inputs, outputs), nn.ReLU(), nn.Linear(outputs, outputs)
    )


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.own, self.other = nn.Linear(WIDTH, LINK, bias=False), nn.Linear(WIDTH, LINK, bias=False)
        self.link = nn.Linear(LINK, LINK)
        self.patch, self.frame = nn.Linear(WIDTH, 2 * POOL), nn.Linear(WIDTH, POOL)
        self.update = nn.Sequential(
            nn.Linear(WIDTH + LINK + 3 * POOL, 160), nn.ReLU(inplace=True), nn.Linear(160, WIDTH)
        )

    def forward(self, states: Tensor, links: Tensor, wiring: Wiring) -> tuple[Tensor, Tensor]:
        normal = self.norm(states)
        messages = self.link(links) + self.own(normal).index_select(0, wiring.own)
        messages = (messages + self.other(normal).index_select(0, wiring.other)).relu()
        heard = summed(messages * wiring.shares, wiring.own, states.shape[0])
        pooled = wiring.patches(self.patch(normal).relu()), wiring.frames(self.frame(normal).relu())
        return states + self.update(torch.cat([normal, heard, *pooled], 1)), links + messages


class RegionNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.shape = _encoder(2 * f.SHAPE_FEATURES + f.MEMBER_FEATURES, WIDTH)
        self.trust = nn.Linear(WIDTH, 4)
        self.pitch = nn.Sequential(
            nn.Linear(WIDTH + 2 * len(HORIZONS), 64), nn.ReLU(), nn.Linear(64, len(HORIZONS))
        )
        self.sight = _encoder(2 * f.SIGHT_FEATURES + 5, WIDTH)
        self.border = _encoder(f.BORDER_FEATURES, LINK)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.norm = nn.LayerNorm(WIDTH)
        self.classify = nn.Linear(WIDTH, NOTHING + 1)
        self.plane = nn.Sequential(nn.Linear(WIDTH, 64), nn.ReLU(), nn.Linear(64, 13))
        self.first, self.second = nn.Linear(WIDTH, 64), nn.Linear(WIDTH, 64)
        self.both_ways, self.relate = nn.Linear(2 * LINK, 64), nn.Linear(64, 4)
        self.radians: Tensor
        self.register_buffer("radians", torch.tensor(HORIZONS).deg2rad(), persistent=False)

    def forward(self, graph: dict[str, Tensor], frames: int = 1) -> Outputs:
        """`graph` has a Graph's fields and `frame_of`. With `true_horizons`, those replace the estimates."""
        regions, borders, frame_of = graph["regions"], graph["borders"], graph["frame_of"]
        wiring = _wire(graph, frames)
        patches = graph["patches"].index_select(0, wiring.patches.owners)
        described = f.shape_features(regions), f.shape_features(patches), f.member_features(regions, patches)
        states = self.shape(torch.cat(described, 1))
        horizons = self._horizons(states, graph["votes"], wiring.frames)
        chosen = graph["true_horizons"] if "true_horizons" in graph else horizons.argmax(1)
        chosen_here = chosen.index_select(0, frame_of)
        horizon = self.radians[chosen_here][:, None]
        votes = graph["votes"].gather(1, chosen_here[:, None, None].expand(-1, 1, 4))[:, 0]
        sureness = horizons.detach().softmax(1).amax(1, keepdim=True).index_select(0, frame_of)
        sights = (
            f.sight_features(regions, horizon),
            f.sight_features(patches, horizon),
            votes.sqrt(),
            sureness,
        )
        states = states + self.sight(torch.cat(sights, 1))
        ends = regions.index_select(0, wiring.own), regions.index_select(0, wiring.other)
        links = self.border(
            f.border_features(_both_ways(borders), *ends, horizon.index_select(0, wiring.own))
        )
        for layer in self.layers:
            states, links = layer(states, links, wiring)
        states = self.norm(states)
        facings, choices, slopes, anchors, guesses = self._planes(states, regions, horizon)
        steps, affinities = self._relations(states, links, graph, slopes.detach())
        planes = facings, choices, slopes, anchors, guesses
        return Outputs(
            horizons, self.radians[chosen], states, self.classify(states), *planes, steps, affinities
        )

    def _horizons(self, states: Tensor, votes: Tensor, frames: Pooling) -> Tensor:
        # The edges of a held object, or of furniture at an angle, point at no vanishing point of the room.
        trusted = votes * self.trust(states).sigmoid()[:, None]
        by_axis = (trusted[:, :, :2] + trusted[:, :, 2:]).flatten(1)
        totals = summed(by_axis, frames.owners, frames.count)
        logits: Tensor = self.pitch(torch.cat([frames.means(states.relu()), (totals + 1).log()], 1))
        return logits + 2 * (torch.unflatten(totals, 1, (-1, 2)).sum(2) + 1).sqrt()

    def _planes(self, states: Tensor, regions: Tensor, horizon: Tensor) -> tuple[Tensor, ...]:
        facings, free, anchors, rest = self.plane(states).split([4, 2, 2, 5], 1)
        level, offset, held_offset, error, trust = rest.split(1, 1)
        x, y = f.ray(columns(regions, X)), columns(regions, Y)
        zero, ahead = torch.zeros_like(x), horizon.cos() - f.ray(y) * horizon.sin()
        exact = [zero, horizon.cos() * _inverse(f.fall(y, horizon)), zero, -horizon.sin() * _inverse(ahead)]
        choices = torch.cat([*exact, _inverse(x), zero, free], 1).view(-1, 4, 2) / FOCAL
        slopes = choices.gather(1, facings.argmax(1)[:, None, None].expand(-1, 1, 2))[:, 0]
        # The floor's distance follows from the camera's height, and anchors everything that stands on it.
        floor, (on_floor, in_hand) = (
            f.floor_nearness(y, horizon),
            (2 * anchors.detach()).sigmoid().split(1, 1),
        )
        guess = level.sigmoid() * (floor + 1) + offset / 2 - 0.6
        guess = guess + on_floor * (floor - guess)
        guess = guess + in_hand * (1 + held_offset / 4 - guess)
        error = (error - 2 - 2 * on_floor - in_hand).clamp(max=1).exp() + LEAST_ERROR
        return facings, choices, slopes, anchors, _evidence(guess, error, trust)

    def _relations(
        self, states: Tensor, links: Tensor, graph: dict[str, Tensor], slopes: Tensor
    ) -> tuple[Tensor, Tensor]:
        first, second = graph["pairs"].long().unbind(1)
        hidden = self.both_ways(torch.unflatten(links, 0, (2, -1)).transpose(0, 1).flatten(1))
        hidden = (
            hidden + self.first(states).index_select(0, first) + self.second(states).index_select(0, second)
        )
        affinities, gap, error, trust = self.relate(hidden.relu()).split(1, 1)
        error = (error - 3).clamp(max=1).exp() + LEAST_ERROR

        def rise(region: Tensor) -> Tensor:
            way = columns(graph["borders"], FOOT_X, 2) - columns(graph["regions"], X, 2).index_select(
                0, region
            )
            return (
                (1 + (slopes.index_select(0, region) * way).sum(1, keepdim=True)).clamp(min=LEAST_RATIO).log()
            )

        # The gap shrinks with its error, so that regions which surely touch meet exactly.
        return _evidence(rise(second) - rise(first) + gap * error.detach(), error, trust), affinities[:, 0]


def _evidence(value: Tensor, error: Tensor, trust: Tensor) -> Tensor:
    """Neighbours err together, so the weight is learned through the solution, not set by the error alone."""
    return torch.cat([value, error, (4 * (trust / 2).tanh()).exp() / error.detach() ** 2], 1)


def _wire(graph: dict[str, Tensor], frames: int) -> Wiring:
    first, second = graph["pairs"].long().unbind(1)
    own, other = torch.cat([first, second]), torch.cat([second, first])
    strength = (columns(graph["borders"], AREA) + 2).sqrt().repeat(2, 1)
    shares = 2 * Pooling(own, strength, graph["regions"].shape[0]).shares
    size = columns(graph["regions"], AREA).sqrt()
    patches = Pooling(graph["patch_of"].long(), size, graph["patches"].shape[0])
    return Wiring(own, other, shares, patches, Pooling(graph["frame_of"], size, frames))


def _both_ways(borders: Tensor) -> Tensor:
    order = [*range(ABOVE), BELOW, ABOVE, AFTER, BEFORE, *range(AFTER + 1, BORDER_MEASURES)]
    return torch.cat([borders, borders[:, order]])


def _inverse(values: Tensor) -> Tensor:
    return values / (values * values + 1e-5)


class ExportedRegionNetwork(nn.Module):
    """One frame's Graph in, its Reading out."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(
        self,
        regions: Tensor,
        votes: Tensor,
        patch_of: Tensor,
        patches: Tensor,
        pairs: Tensor,
        borders: Tensor,
    ) -> tuple[Tensor, ...]:
        graph = {"regions": regions, "votes": votes, "patch_of": patch_of, "patches": patches, "pairs": pairs}
        out = self.network(graph | {"borders": borders, "frame_of": torch.zeros_like(patch_of).long()})
        background = out.classes.softmax(1)[:, NOTHING]
        return out.horizon, out.embeddings, background, out.slopes, out.guesses, out.steps, out.affinities
