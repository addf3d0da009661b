import re
from itertools import islice

import pytest

from homebody.core.panoramas import Account
from homebody.house.homes import generate_home
from homebody.house.homes.routes import draw_routes


@pytest.fixture(scope="session")
def homes():
    return [generate_home(seed, "tests") for seed in range(16)]


@pytest.fixture(scope="session")
def routes(homes):
    return [(home, route) for home in homes for route in islice(draw_routes(home), 80)]


class Searcher:
    """Tries every turning, nearest first, until a caption has the words. It commits to the way there."""

    def __init__(self, words):
        self._words = words

    def reset(self, instruction):
        self.instruction, self._way, self._seen, self._found = instruction, [], set(), False

    def act(self, panorama):
        if panorama.viewpoint not in self._seen:
            self._seen.add(panorama.viewpoint)
            self._way.append(panorama.viewpoint)
        self._found = any(re.search(f"(^|, |close ){self._words}", caption) for caption in panorama.captions)
        if self._found:
            return None
        if fresh := [each for each in panorama.neighbours if each.viewpoint not in self._seen]:
            return min(fresh, key=lambda each: each.distance).viewpoint
        if len(self._way) == 1:
            return None
        self._way.pop()
        return self._way[-1]

    def account(self):
        return Account(tuple(self._way), len(self._way), 1)


@pytest.fixture
def searcher():
    return Searcher
