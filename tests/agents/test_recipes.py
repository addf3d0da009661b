import numpy as np

from homebody.agents.modular.search import semantic
from homebody.agents.modular.search.places import load_affinities
from homebody.core.classes import CLASS_INDEX
from homebody.house.world import World
from homebody.training import places, search
from homebody.training.loop import fit


def test_the_prior_learns_where_things_are_kept(stage, tmp_path):
    examples = [
        each for seed in range(12) for each in places.examples_of(World(*stage(seed, kind="bathroom")))
    ]
    recipe = places.PlacesRecipe(examples[40:], examples[:40])
    trained = fit(recipe, places.PlacesSettings(out=str(tmp_path), epochs=20))
    assert trained.figures["loss"] < 0.8 * trained.figures["uniform_loss"]
    assert load_affinities(trained.weights)[CLASS_INDEX["Towel"]].argmax() == CLASS_INDEX["TowelHolder"]


def test_the_shipped_prior_keeps_eggs_cold_and_pillows_soft():
    affinities = load_affinities()

    def prefers(cls, place, other):
        return (
            affinities[CLASS_INDEX[cls], CLASS_INDEX[place]]
            > 3 * affinities[CLASS_INDEX[cls], CLASS_INDEX[other]]
        )

    assert prefers("Egg", "Fridge", "Drawer")
    assert prefers("Pillow", "Bed", "Desk")


def test_examples_mark_the_blocks_in_which_the_map_has_the_furniture(stage):
    agreements = []
    for example in search.examples_of(
        [stage(seed, hidden=True, kind="bedroom") for seed in range(3)], seed=0
    ):
        layers = np.unpackbits(example.layers).reshape(-1, semantic.BLOCKS, 6, semantic.BLOCKS, 6)
        furnished = layers[4:].any(axis=(0, 2, 4))
        agreements.append(furnished[example.holds.any(axis=0)].mean())
    assert np.mean(agreements) > 0.7


def test_the_search_network_learns_that_pillows_lie_on_beds(tmp_path):
    bed, pillow = 4 + semantic.LARGE.index("Bed"), semantic.SMALL.index("Pillow")

    def layers_with_bed(i, j):
        layers = np.zeros((semantic.CHANNELS, semantic.SIDE, semantic.SIDE), bool)
        layers[1] = layers[bed, 6 * i : 6 * i + 6, 6 * j : 6 * j + 6] = True
        return layers

    examples = []
    for i, j in np.ndindex(semantic.BLOCKS, semantic.BLOCKS):
        holds = np.zeros((len(semantic.SMALL), semantic.BLOCKS, semantic.BLOCKS), bool)
        holds[pillow, i, j] = True
        examples.append(search.Example(np.packbits(layers_with_bed(i, j)), holds))
    settings = search.SearchSettings(out=str(tmp_path), epochs=10, batch_size=8)
    trained = fit(search.SearchRecipe(examples[::2], examples[1::2]), settings)
    assert trained.figures["divergence"] < 0.5 * trained.figures["uniform"]
    layers = layers_with_bed(2, 5)[None].astype(np.float32)
    [scores] = semantic.load_network(trained.weights)({"layers": layers})
    assert scores[0, pillow].argmax() == 2 * semantic.BLOCKS + 5
