from itertools import islice

import pytest

from homebody.house.homes import generate_home
from homebody.house.homes.routes import draw_routes


@pytest.fixture(scope="session")
def homes():
    return [generate_home(seed, "tests") for seed in range(16)]


@pytest.fixture(scope="session")
def routes(homes):
    return [(home, route) for home in homes for route in islice(draw_routes(home), 80)]
