import pytest

from homebody.agents.navigation.model import Model
from homebody.core.weights import WEIGHTS
from homebody.envs.routes import open_routes
from homebody.training.navigation.lessons import Course


@pytest.fixture(scope="session")
def model():
    return Model.load(WEIGHTS / "homes-captions" / "active-vln.safetensors")


@pytest.fixture(scope="session")
def course(model):
    return Course(open_routes("homes", "dev:8x10"), model.lexicon, model.new_atlas())
