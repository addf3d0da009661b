"""A made-up release of ALFRED in the upstream layout: one room, three trajectories."""

import json

import numpy as np
import pytest

APPLE = "Apple|+01.00|+00.90|-00.50"
FRIDGE = "Fridge|+02.00|+00.00|+00.25"


def xyz(x, y, z):
    return {"x": x, "y": y, "z": z}


def trajectory(task_id, with_plan=True):
    record = {
        "task_id": task_id,
        "scene": {
            "floor_plan": "FloorPlan3",
            "init_action": {**xyz(0.5, 0.9, -0.25), "rotation": 90, "horizon": 30},
            "object_poses": [
                {"objectName": "Apple_1f", "position": xyz(1, 0.9, -0.5), "rotation": xyz(0, 45, 0)}
            ],
        },
        "turk_annotations": {
            "anns": [
                {"task_desc": "Put an apple in the fridge.", "high_descs": ["Go on.", "Take it."]},
                {"task_desc": "Stow the crème [bold]apple", "high_descs": []},
            ]
        },
    }
    if not with_plan:
        return record
    pickup = {"action": "PickupObject", "objectId": APPLE}
    put = {"action": "PutObject", "objectId": APPLE, "receptacleObjectId": FRIDGE}
    subgoals = [
        {"action": "GotoLocation", "location": "loc|3|-1|1|30"},
        {**pickup, "coordinateReceptacleObjectId": ["CounterTop", [4, 4, -2, -2, 3.6, 3.6]]},
        put,
        {"action": "End"},
    ]
    steps = [{"action": "MoveAhead"}, pickup, put]
    return {
        **record,
        "task_type": "pick_and_place_simple",
        "pddl_params": {
            "object_target": "Apple",
            "parent_target": "Fridge",
            "mrecep_target": "",
            "toggle_target": "",
            "object_sliced": False,
        },
        "plan": {
            "high_pddl": [{"planner_action": subgoal} for subgoal in subgoals],
            "low_actions": [{"high_idx": index, "api_action": step} for index, step in enumerate(steps)],
        },
    }


def object_boxes():
    fridge = {
        "objectId": FRIDGE,
        "objectType": "Fridge",
        "name": "Fridge_1",
        "position": xyz(2, 0, 0.25),
        "rotation": xyz(0, 270, 0),
        "axisAlignedBoundingBox": {"center": xyz(2, 0.9, 0.25), "size": xyz(0.7, 1.8, 0.8)},
        "objectOrientedBoundingBox": None,
        "pickupable": False,
        "isOpen": False,
    }
    return {kind: [[fridge]] * 30 for kind in ("kitchens", "living_rooms", "bedrooms", "bathrooms")}


@pytest.fixture
def release(tmp_path):
    root = tmp_path / "release"
    files = {
        "data/json_2.1.0/train/task/trial_a/traj_data.json": trajectory("trial_a"),
        "data/json_2.1.0/valid_seen/task/trial_b/traj_data.json": trajectory("trial_b"),
        "data/json_2.1.0/tests_seen/trial_c/traj_data.json": trajectory("trial_c", with_plan=False),
        "gen/layouts/FloorPlan3-openable.json": {FRIDGE: [1.0, 0.25, 90, 30]},
        "gen/layouts/FloorPlan3-objects.json": ["Fridge", "Apple"],
        "ai2thor-object-metadata.json": object_boxes(),
    }
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(json.dumps(content, ensure_ascii=False), "utf-8")
    np.save(root / "gen/layouts/FloorPlan3-layout.npy", [[0.5, -0.25], [1.0, 0.25]])
    return root


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOMEBODY_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
