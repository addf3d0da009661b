import numpy as np
import pytest

from homebody.core.actions import Action
from homebody.core.camera import CELL, EYE_HEIGHT, Pose, focal_length
from homebody.core.classes import FIXED, PICKUPABLE, PORTABLE
from homebody.core.episodes import Episode, Item
from homebody.core.rooms import Fixture, Room, RoomKind
from homebody.core.tasks import Instruction
from homebody.house.catalogue import shapes
from homebody.house.geometry import Box, rotation
from homebody.house.render.bodies import body, table
from homebody.house.render.camera import CHANNELS, Camera
from homebody.house.render.raster import FAR
from homebody.house.scene import Scene
from homebody.house.world import World

GREY = (0.5,) * 6


def cast_rays(boxes, pose, size):
    """Depth and box number for each pixel, by the slab test."""
    offsets = (np.arange(size) + 0.5 - size / 2) / focal_length(size)
    rays = np.stack([*np.meshgrid(offsets, -offsets), np.ones((size, size))], axis=-1)
    rays = rays @ np.reshape(rotation((pose.horizon, 90 * pose.turn, 0)), (3, 3)).T
    depths = [np.full((size, size), FAR)]
    for center, axes, extent in boxes:
        axes = np.reshape(axes, (3, 3))
        eye = (np.array([pose.i * CELL, EYE_HEIGHT, pose.j * CELL]) - center) @ axes
        ends = [(side * np.array(extent) / 2 - eye) / (rays @ axes) for side in (-1, 1)]
        enter, leave = np.minimum(*ends).max(axis=-1), np.maximum(*ends).min(axis=-1)
        depths.append(np.where((enter > 0) & (enter < leave), enter, np.inf))
    return np.min(depths, axis=0), np.argmin(depths, axis=0)


def world_with(cls, name="room"):
    """The thing lies on a low table before the robot."""
    table = Fixture("CoffeeTable|+02.00|+00.20|+02.00", "CoffeeTable", (2, 0.2, 2), (1.2, 0.4, 1.2))
    room = Room(name, RoomKind.LIVING_ROOM, ((0, 0, 4, 4),), (table,))
    episode = Episode("test", name, Instruction(""), Pose(8, 4, 0, 45), (Item(cls, (2, 0.4, 2)),))
    return World(Scene(room), episode)


@pytest.mark.parametrize(("seed", "size"), list(enumerate([9, 64, 123, 300, 300, 517])))
def test_boxes_are_drawn_where_rays_meet_them(seed, size):
    rng = np.random.default_rng(seed)
    pose = Pose(0, 0, seed % 4, int(rng.choice([-30, 0, 45, 60])))
    centers = [point for point in rng.uniform(-4, 4, (60, 3)) if np.hypot(point[0], point[2]) > 1.3]
    boxes = [
        Box(tuple(center), rotation(rng.uniform(0, 360, 3)), tuple(rng.uniform(0.05, 1.2, 3)))
        for center in centers
    ]
    camera = Camera(size, EYE_HEIGHT)
    camera.draw(pose, table([]), table([body("block", box, n, GREY) for n, box in enumerate(boxes, 1)]))
    frames, (depth, numbers) = camera.frames(CHANNELS), cast_rays(boxes, pose, size)
    same = frames["instance"] == numbers
    assert numbers.any()
    assert same.mean() > 0.998
    np.testing.assert_allclose(frames["depth"][same], depth[same], rtol=2e-3)


def test_no_crack_opens_between_walls():
    world = world_with("Apple")
    for i, j in sorted(world.scene.walkable)[::7]:
        world.teleport(Pose(i, j, (i + j) % 4, 15 * (i % 7) - 30))
        assert world.render(("depth",))["depth"].max() < 6.5


def test_every_class_has_a_shape():
    assert not (FIXED | PORTABLE | PICKUPABLE) - shapes().keys()


@pytest.mark.parametrize("cls", sorted(PORTABLE))
def test_a_thing_shows_on_a_table_and_in_the_hand_and_leaves_room_to_see(cls):
    world = world_with(cls)
    (thing,) = world.portables
    assert world.act(Action.PickupObject, world.mask_of(thing.id)) is None
    in_hand = world.mask_of(thing.id)
    assert 0 < in_hand.mean() < 0.6
    world.act(Action.LookUp)
    assert np.array_equal(world.mask_of(thing.id), in_hand)


def test_colour_does_not_give_the_class_away():
    strongest = set()
    for number in range(12):
        world = world_with("Apple", f"room {number}")
        pixels = world.render(("rgb",))["rgb"][world.mask_of(world.portables[0].id)]
        strongest.add(tuple(np.argsort(pixels.mean(axis=0))))
    assert len(strongest) > 1
