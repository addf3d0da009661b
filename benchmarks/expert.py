"""How often the expert finishes a task: from the start, and when its work is interrupted by random actions.

python benchmarks/expert.py house --episodes 500
python benchmarks/expert.py alfred --episodes 500
"""

import argparse
import time
from collections.abc import Iterator
from random import Random

from homebody.core.actions import MAX_STEPS, Action
from homebody.core.episodes import Episode
from homebody.data.alfred.store import AlfredStore
from homebody.envs.alfred import alfred_scene
from homebody.house.expert import Expert
from homebody.house.expert.mischief import mischief
from homebody.house.expert.solver import is_done
from homebody.house.generator import generate_episode
from homebody.house.scene import Scene
from homebody.house.world import World

INTERRUPTIONS, RANDOM_ACTIONS = 3, 40


def generated(count: int) -> Iterator[tuple[Scene, Episode]]:
    for seed in range(count):
        room, episode = generate_episode(seed)
        yield Scene(room), episode


def alfred(count: int) -> Iterator[tuple[Scene, Episode]]:
    store = AlfredStore.open()
    ids = store.episode_ids("train")
    for index in range(count):
        episode = store.episode(ids[index * len(ids) // count])
        yield alfred_scene(episode.room), episode


def follow(world: World, expert: Expert, most: int) -> int:
    """Act through masks, as an agent must. Returns the number of steps."""
    for steps in range(most):
        action, target = expert.next()
        if action is Action.Stop:
            return steps
        if failure := world.act(action, world.camera.mask(target.number) if target else None):
            raise AssertionError(f"{action.name} on {target} failed: {failure}")
    return most


def play(scene: Scene, episode: Episode, interruptions: int) -> tuple[bool, int]:
    assert episode.task and episode.demonstration
    world, rng = World(scene, episode), Random(episode.id)
    expert = Expert(world, episode.task)
    for _ in range(interruptions):
        follow(world, expert, rng.randrange(len(episode.demonstration.steps) // interruptions + 1))
        for _ in range(RANDOM_ACTIONS):
            world.apply(*mischief(world, rng))
    steps = follow(world, expert, MAX_STEPS)
    return is_done(episode.task, world), steps


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rooms", choices=["house", "alfred"])
    parser.add_argument("--episodes", type=int, default=500)
    options = parser.parse_args()
    source = generated if options.rooms == "house" else alfred
    play(*next(source(1)), interruptions=1)  # Compiles the kernels.

    start = time.process_time()
    episodes = list(source(options.episodes))
    print(f"{1000 * (time.process_time() - start) / len(episodes):.0f} ms of CPU to make an episode")
    lengths = [len(episode.demonstration.steps) for _, episode in episodes if episode.demonstration]
    print(f"{sum(lengths) / len(lengths):.1f} steps a demonstration")
    for label, interruptions in (("from the start", 0), ("interrupted", INTERRUPTIONS)):
        start = time.process_time()
        results = {episode.id: play(scene, episode, interruptions) for scene, episode in episodes}
        steps = [length for success, length in results.values() if success]
        print(
            f"{label}: {len(steps)} of {len(results)} solved, in {sum(steps) / len(steps):.1f} steps, "
            f"{1000 * (time.process_time() - start) / len(results):.0f} ms of CPU an episode"
        )
        print("  unsolved:", *(name for name, (success, _) in results.items() if not success))


if __name__ == "__main__":
    main()
