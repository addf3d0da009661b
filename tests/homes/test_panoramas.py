import dataclasses
import math
import re

import numpy as np
import pytest

from homebody.envs.homes import RenderedViews, building_of
from homebody.house.homes.camera import HomeCamera, facing, view_axes
from homebody.house.homes.home import Kind, Opening
from homebody.house.homes.interior import Interior
from homebody.house.homes.names import PAINTED, ROOM_NAMES


def look_around(home, size=None):
    views, building = RenderedViews(lambda name: home, size), building_of(home)
    return lambda viewpoint: views.at(building, viewpoint)


def phrases(captions):
    return {re.sub("^(close|distant) ", "", each) for caption in captions for each in caption.split(", ")}


def closed_off(home):
    """The rooms that only closed doors lead to."""
    return [k for k in range(len(home.rooms)) if all(d.opening is Opening.SHUT for d in home.doorways_of(k))]


def test_a_caption_names_what_its_own_frame_shows_and_nothing_else(homes):
    home = homes[0]
    interior, look = Interior(home), look_around(home)
    camera, large, missed = HomeCamera(interior, 128), 0, 0
    for viewpoint, place in enumerate(home.places):
        for axes, caption in zip(view_axes(), look(viewpoint).captions, strict=True):
            camera.look(place, axes)
            pixels = np.bincount(camera.instance.ravel())
            shown = [interior.names[owner] for owner in np.argsort(-pixels[1:]) + 1 if pixels[owner]]
            for phrase in phrases([caption]) - {"wall"}:
                assert any(phrase.endswith(name) for name in shown)
            if pixels[1:].max(initial=0) > 400:
                large += 1
                missed += shown[0] not in caption
    assert missed < 0.01 * large


def test_captions_never_name_a_room(homes):
    said = " ".join(" ".join(look_around(homes[1])(viewpoint).captions) for viewpoint in range(0, 30, 3))
    assert "bed" in said
    assert not any(re.search(rf"\b{name}\b", said) for names in ROOM_NAMES.values() for name in names)


def test_the_colour_in_the_pixels_is_nearly_always_that_of_the_instructions(homes):
    agreed = []
    for home in homes[:6]:
        look = look_around(home)
        for number, landmark in enumerate(home.landmarks):
            if landmark.name in PAINTED:
                agreed.append(str(landmark) in phrases(look(home.gaps[:, number].argmin()).captions))
    assert np.mean(agreed) > 0.9


def test_a_neighbours_view_shows_the_closed_door_that_leads_to_it(homes):
    for home in homes[:4]:
        look, building = look_around(home), building_of(home)
        for door, (a, b) in zip(home.doorways, home.flanks, strict=True):
            view = building.pointing_views[a, list(building.neighbours[a]).index(b)]
            assert door.opening is not Opening.SHUT or look(a).captions[view].startswith("close closed door")


@pytest.mark.parametrize("seed", range(3))
def test_no_pixel_outside_changes_when_the_rooms_behind_closed_doors_are_emptied(homes, seed):
    home, hidden = homes[seed], closed_off(homes[seed])
    emptied = dataclasses.replace(
        home, fixtures=tuple(() if room in hidden else each for room, each in enumerate(home.fixtures))
    )
    before, after = look_around(home, 48), look_around(emptied, 48)
    for viewpoint, room in enumerate(home.room_of):
        first, second = before(viewpoint), after(viewpoint)
        if room in hidden:
            assert first.captions != second.captions
        else:
            assert first.captions == second.captions
            assert np.array_equal(first.frames, second.frames)


def test_closed_doors_are_drawn_alike_and_the_first_step_inside_shows_which_room_it_is(homes):
    telling = {Kind.BEDROOM: ("bed",), Kind.BATHROOM: ("toilet", "sink"), Kind.OFFICE: ("desk",)}
    for home in homes[:8]:
        camera, look, pictures = HomeCamera(Interior(home), 64, 40.0), look_around(home), {}
        for door, flanks in zip(home.doorways, home.flanks, strict=True):
            outside, inside = sorted(
                flanks, key=lambda v: home.rooms[home.room_of[v]].kind is not Kind.HALLWAY
            )
            if door.opening is Opening.SHUT and home.rooms[home.room_of[outside]].kind is Kind.HALLWAY:
                heading = home.bearing(outside, inside)
                camera.look(door.inside(home.room_of[outside], 0.8), facing(heading, -0.5))
                # The light falls differently on each wall.
                pictures.setdefault(round(math.degrees(heading)) % 360, []).append(
                    camera.frames(["rgb"])["rgb"]
                )
                seen = phrases(look(inside).captions)
                assert any(each.endswith(telling[home.rooms[home.room_of[inside]].kind]) for each in seen)
        for first, *others in pictures.values():
            assert all((first != other).any(axis=2).mean() < 0.01 for other in others)


def test_frames_come_only_when_asked_for_and_in_matterports_order(homes):
    assert look_around(homes[0])(0).frames is None
    frames = look_around(homes[0], 32)(0).frames
    assert (frames.shape, frames.dtype) == ((36, 32, 32, 3), np.uint8)
    ceiling = np.median(frames[24:, 0].reshape(-1, 3), axis=0)
    assert (frames[24:] == ceiling).all(axis=3).mean() > 0.2
    assert not (frames[:12, 16:] == ceiling).all(axis=3).any()
