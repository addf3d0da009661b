"""Starting states of ALFRED's train split, for the recipes that learn where things are."""

from collections.abc import Iterator

from rich.console import Console
from rich.progress import track

from homebody.core.episodes import Episode
from homebody.data.alfred.splits import is_held_out
from homebody.data.alfred.store import AlfredStore
from homebody.envs.alfred import alfred_scene
from homebody.evaluation.suites import spread
from homebody.house.scene import Scene

Start = tuple[Scene, Episode]


def alfred_starts(count: int) -> tuple[Iterator[Start], Iterator[Start]]:
    """So many trajectories, spread over the split: those to train on, and those of the held-out rooms."""
    store = AlfredStore.open()
    rooms = store.episode_rooms("train")
    chosen = spread([episode for episode in rooms if episode.endswith("/0")], count)

    def starts(held_out: bool) -> Iterator[Start]:
        episodes = [episode for episode in chosen if is_held_out(rooms[episode]) == held_out]
        for episode in track(
            episodes, "held-out rooms" if held_out else "rooms", console=Console(stderr=True)
        ):
            yield alfred_scene(rooms[episode], store), store.episode(episode)

    return starts(held_out=False), starts(held_out=True)
