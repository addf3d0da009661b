"""One plain room with a fixture for each rule, and a robot that steps up to whatever a test names."""

import numpy as np
import pytest
from msgspec.structs import replace

from homebody.core.actions import Action
from homebody.core.camera import Pose
from homebody.core.episodes import Episode, Item
from homebody.core.ids import object_id
from homebody.core.rooms import Fixture, Room, RoomKind
from homebody.core.tasks import Instruction
from homebody.house.expert.stances import horizons, stances
from homebody.house.scene import Scene
from homebody.house.world import World

START = Pose(12, 10, 2, 30)
SINK = object_id("Sink", (2.0, 0.825, 0.32))


def fixture(cls, x, bottom, z, size, yaw=0.0, name=None):
    center = x, bottom + size[1] / 2, z
    return Fixture(object_id(cls, center) if name is None else name, cls, center, size, yaw)


@pytest.fixture(scope="session")
def scene():
    """Six metres by five. The counter runs along z = 0 and the tables stand at the far wall."""
    fixtures = (
        fixture("Fridge", 0.6, 0, 0.37, (0.9, 1.85, 0.74)),
        fixture("CounterTop", 3.0, 0.87, 0.31, (3.6, 0.03, 0.62)),
        fixture("CounterBase", 3.0, 0, 0.29, (3.6, 0.87, 0.58), name=""),
        fixture("Sink", 2.0, 0.74, 0.32, (0.75, 0.17, 0.44)),
        fixture("SinkBasin", 2.0, 0.757, 0.32, (0.6, 0.13, 0.35), name=f"{SINK}|SinkBasin"),
        fixture("Faucet", 2.0, 0.9, 0.12, (0.2, 0.3, 0.22)),
        fixture("Cabinet", 3.0, 0.1, 0.3, (0.5, 0.7, 0.6)),
        fixture("Drawer", 3.75, 0.66, 0.32, (0.5, 0.18, 0.56)),
        fixture("Microwave", 4.4, 0.9, 0.28, (0.62, 0.36, 0.4)),
        fixture("Stove", 5.25, 0, 0.31, (0.76, 0.9, 0.62), name=""),
        fixture("StoveBurner", 5.25, 0.9, 0.45, (0.24, 0.02, 0.24)),
        fixture("StoveKnob", 5.25, 0.8, 0.64, (0.06, 0.06, 0.04)),
        fixture("DiningTable", 3.0, 0, 4.6, (1.6, 0.78, 0.8), 180),
        fixture("SideTable", 1.0, 0, 4.75, (0.7, 0.7, 0.5), 180),
        fixture("SideTable", 5.0, 0, 4.75, (0.7, 0.7, 0.5), 180),
        fixture("FloorLamp", 0.3, 0, 3.5, (0.5, 1.8, 0.5)),
        fixture("Painting", 3.0, 1.2, 4.97, (0.9, 0.7, 0.05), 180),
        fixture("ToiletPaperHanger", 5.95, 0.8, 2.5, (0.22, 0.08, 0.1), 270),
    )
    return Scene(Room("test", RoomKind.KITCHEN, ((0.0, 0.0, 6.0, 5.0),), fixtures))


class Robot:
    def __init__(self, scene, episode):
        self.episode, self.world = episode, World(scene, episode)

    def all(self, cls):
        return [thing for thing in self.world.things if thing.cls == cls and not thing.gone]

    def the(self, target):
        return self.all(target)[0] if isinstance(target, str) else target

    def face(self, target):
        """Teleport to where the target is in reach and in view, and clear of its door."""
        world, thing = self.world, self.the(target)
        swept = world.scene.swept(thing.number) if thing.built else ()
        for stance in list(stances(world, thing)):
            world.teleport(stance)
            for horizon in horizons(world, thing):
                world.teleport(stance._replace(horizon=horizon))
                if stance.cell not in swept and world.visible(thing):
                    return thing
        raise AssertionError(f"{thing} cannot be seen from anywhere")

    def attempt(self, action, target):
        return self.world.act(Action[action], self.world.mask_of(self.face(target).id))

    def do(self, script):
        """Steps such as "PickupObject Apple, PutObject Fridge", all of which must work."""
        for step in script.split(","):
            assert self.attempt(*step.split()) is None, step


@pytest.fixture
def robot_with(scene):
    """A robot in the room, given the classes that start in each receptacle: `CounterTop="Apple Knife"`."""

    def make(task=None, **stock):
        empty = Episode("test", "test", Instruction(""), START, (), task)
        robot, rng = Robot(scene, empty), np.random.default_rng(0)
        items = [
            robot.world.spawn(Item(cls, (0, 0, 0)), robot.the(receptacle), rng)
            for receptacle, classes in stock.items()
            for cls in classes.split()
        ]
        return Robot(scene, replace(empty, items=tuple(items)))

    return make
