"""Simulator steps beside MuJoCo's frames, taking turns on one core.

    python benchmarks/simulator.py --split valid_seen --episodes 30

Homebody replays ALFRED's experts. MuJoCo draws colour alone from the same poses, with one box for each
object and no shadows or antialiasing. Needs the `mujoco` package and OSMesa (Debian: libosmesa6).
"""

import argparse
import os
import time
from collections import Counter

import gymnasium
import numpy as np

from homebody.core.camera import CELL, EYE_HEIGHT, Pose
from homebody.envs.alfred import AlfredEnv
from homebody.evaluation.provenance import hardware
from homebody.house.floors import hull
from homebody.house.geometry import Bounds, rotation
from homebody.house.world import World

ALL = ("rgb", "depth", "instance")
SETTINGS = ((ALL, 300), (("rgb",), 300), (ALL, 64), (ALL, 900))
PEER_FRAMES = 12


def script(env: AlfredEnv, episode: str) -> tuple[list[dict], list[Pose]]:
    """The expert's actions with their masks, which are made here so that they are not timed."""
    env.reset(options={"episode": episode})
    actions, poses = [], []
    for step in env.episode.demonstration.steps:
        actions.append({"action": step.action, "mask": env.mask_of(step.target) if step.target else None})
        poses.append(env.world.pose)
        if env.step(actions[-1])[2]:
            break
    return actions, poses


def time_ours(env: gymnasium.Env, episode: str, actions: list[dict]) -> tuple[float, float]:
    """Seconds for the reset, and for a step."""
    began = time.process_time()
    env.reset(options={"episode": episode})
    ready = time.process_time()
    for action in actions:
        env.step(action)
    return ready - began, (time.process_time() - ready) / len(actions)


def peer_model(world: World, poses: list[Pose]) -> str:
    def words(numbers: object) -> str:
        return " ".join(map(str, np.ravel(numbers)))

    room = hull(world.scene.room)
    shell = room.grown(0.05, 0.05, 0.05).without([room])
    boxes: list[Bounds] = [*shell, *(thing.box.bounds.grown(1e-3, 1e-3, 1e-3) for thing in world.things[1:])]
    parts = [
        f'<geom type="box" pos="{words(box.center)}" size="{words(np.array(box.size) / 2)}" contype="0"/>'
        for box in (bounds.box for bounds in boxes)
    ]
    for pose in poses:
        right, up, _ = np.reshape(rotation((pose.horizon, 90 * pose.turn, 0)), (3, 3)).T
        eye = pose.i * CELL, room.y0 + EYE_HEIGHT, pose.j * CELL
        parts.append(f'<camera fovy="60" pos="{words(eye)}" xyaxes="{words([-right, up])}"/>')
    plain = (
        '<visual><quality shadowsize="0" offsamples="0"/><global offwidth="900" offheight="900"/></visual>'
    )
    return f"<mujoco>{plain}<worldbody>{''.join(parts)}</worldbody></mujoco>"


def time_peer(world: World, poses: list[Pose], size: int) -> float:
    import mujoco  # It reads its settings from the environment on import.

    poses = poses[:: max(len(poses) // PEER_FRAMES, 1)]
    model = mujoco.MjModel.from_xml_string(peer_model(world, poses))
    state = mujoco.MjData(model)
    mujoco.mj_forward(model, state)
    with mujoco.Renderer(model, size, size) as renderer:
        for _warm_up_then_timed in range(2):
            began = time.process_time()
            for camera in range(len(poses)):
                renderer.update_scene(state, camera)
                renderer.render()
        return (time.process_time() - began) / len(poses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--split", default="valid_seen")
    parser.add_argument("--episodes", type=int, default=30)
    options = parser.parse_args()
    os.environ.update(MUJOCO_GL="osmesa", LP_NUM_THREADS="0")
    print(f"{options.episodes} episodes of {options.split} through gymnasium.make, on {hardware()}\n")
    print("| Channels | Size | Steps/s | MuJoCo frames/s | Ratio | Reset |\n|---|--:|--:|--:|--:|--:|")
    for channels, size in SETTINGS:
        env = gymnasium.make("homebody/Alfred-v0", split=options.split, channels=channels, size=size)
        ids, seconds = env.unwrapped.episode_ids, Counter()
        for index in range(options.episodes):
            episode = ids[index * len(ids) // options.episodes]
            actions, poses = script(env.unwrapped, episode)
            reset, step = time_ours(env, episode, actions)
            seconds.update(reset=reset, step=step, peer=time_peer(env.unwrapped.world, poses, size))
        reset, step, peer = (seconds[key] / options.episodes for key in ("reset", "step", "peer"))
        figures = f"{1 / step:,.0f} | {1 / peer:,.0f} | {peer / step:.1f} | {1000 * reset:.1f} ms"
        print(f"| {', '.join(channels)} | {size} | {figures} |")


if __name__ == "__main__":
    main()
