"""Putting a route's steps in words, as people might say them."""

import re
from collections.abc import Sequence
from random import Random

from homebody.house.homes.colours import PAINTS
from homebody.house.homes.names import ROOM_NAMES, SYNONYMS
from homebody.house.homes.phrases import Act, RoomPhrase, Step, Thing

ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", 6: "sixth", -1: "last"}

_TEMPLATES = {
    Act.TURN: "turn {side}|turn {side}|turn to the {side}|turn to your {side}|take a {side}|make a {side}"
    "|go {side}|head {side}|{go} to the {side}",
    Act.TURN_AROUND: "turn around|turn around|turn round|turn all the way around|face the other way",
    Act.AHEAD: "{go} straight|{go} forward|{go} straight ahead|go ahead|keep straight|continue forward",
    Act.PASS: "{go} past the {thing}|pass the {thing}|continue past the {thing}|pass by the {thing}",
    Act.LEAVE: "leave {room}|leave {room}|exit {room}|{go} out of {room}|step out of {room}|get out of {room}"
    "|leave the room|exit the room",
    Act.CROSS: "{go} through {room}|cross {room}|{go} across {room}|continue through {room}",
    Act.INTO_HALL: "{go} into the {hall}|enter the {hall}|{go} out to the {hall}|step into the {hall}"
    "|{go} through the {door} into the {hall}",
    Act.ALONG_HALL: "{go} down the {hall}|{go} along the {hall}|follow the {hall}|continue down the {hall}"
    "|keep going along the {hall}",
    Act.INTO_SIDE_HALL: "turn {side} into the other {hall}|take the {hall} on the {side}"
    "|turn {side} at the next {hall}|follow the {hall} round to the {side}",
    Act.NUMBERED_DOOR: "take the {nth} {door} on {your} {side}{into}"
    "|{go} through the {nth} {door} on {your} {side}{into}"
    "|enter the {nth} {door} on {your} {side}{into}|turn {side} at the {nth} {door}{into}"
    "|{go} in at the {nth} {door} to {your} {side}{into}",
    Act.END_DOOR: "take the {door} at the end{into}|{go} through the {door} at the end of the {hall}{into}"
    "|enter the {door} at the far end{into}",
    Act.FACING_DOOR: "{go} straight across the {hall} and through the {door}{into}"
    "|take the {door} opposite{into}|enter the {door} directly across the {hall}{into}",
    Act.ENTER: "enter {room}|{go} into {room}|{go} into {room}|step into {room}|continue into {room}"
    "|{go} through the {door} into {room}|{go} to {room}",
    Act.TURN_INTO: "turn {side} into {room}|take a {side} into {room}|enter {room} on {your} {side}"
    "|{go} into {room} on {your} {side}",
    Act.SEARCH: "find {room}|find {room}|look for {room}|search for {room}|take the door that leads to {room}"
    "|try the doors until you find {room}|find the door to {room} and go in"
    "|check the rooms until you reach {room}|{go} into whichever door leads to {room}",
    Act.GO_TO: "go to {room}|go to {room}|{go} to {room}|{go} into {room}|{go} over to {room}|find {room}"
    "|make your way to {room}|take me to {room}|navigate to {room}|meet me in {room}|get to {room}",
    Act.FIND: "go to the {thing}|find the {thing}|{go} to the {thing}|{go} over to the {thing}"
    "|go and stand {by} the {thing}|find the {thing} and {stop} {by} it|take me to the {thing}"
    "|look for the {thing} and {stop} there",
    Act.FIND_IN: "go to the {thing} in {room}|{stop} {by} the {thing} in {room}|find the {thing} in {room}"
    "|{go} over to the {thing} in {room}|meet me {by} the {thing} in {room}",
    Act.STOP: "stop|stop there|wait there|stay there|wait in that room|stop in there",
    Act.STOP_INSIDE: "{stop} just inside|{stop} just inside the {door}|{stop} in the doorway"
    "|stop as soon as you are inside|{stop} at the entrance|stop once you enter",
    Act.STOP_MIDWAY: "{stop} in the middle of the room|{stop} in the centre of the room|{stop} in the middle"
    "|{stop} in the center",
    Act.STOP_BY: "{stop} {by} the {thing}|{stop} {by} the {thing}|{stop} {by} the {thing}"
    "|{go} up to the {thing} and stop|stop when you reach the {thing}|{go} to the {thing} and wait there",
    Act.STOP_AT_DOOR: "{stop} outside the {nth} {door} on {your} {side}"
    "|{stop} {by} the {nth} {door} on {your} {side}",
    Act.STOP_AT_END: "{stop} at the end of the {hall}|{stop} at the far end|stop when you reach the end"
    "|{go} all the way to the end and {stop} there",
}
_WORDS = {
    "go": "go|go|walk|walk|head|move",
    "stop": "stop|stop|stop|wait|wait|stand",
    "by": "by|by|next to|near|beside|at|in front of|close to",
    "door": "door|door|door|doorway",
    "hall": "hallway|hallway|hall|corridor",
    "your": "the|your",
}
_HOLDING = "with the {}|" * 4 + "that has the {}|with the {} in it|where you can see the {}|containing the {}"
_JOINTS = ". |. |. |. |, |, | and | and | and |, then |. Then |, and | then |. Next, |. After that, "
_LAST_JOINTS = " and | and | and | and |. |. |, then |, and |. Then "
_OPENINGS = "||||||||||||please |can you |now |could you please "
_USUAL_NAME = 0.65


def say(rng: Random, steps: Sequence[Step]) -> str:
    text = _any(rng, _OPENINGS)
    for number, step in enumerate(steps):
        clause = _clause(rng, step)
        joint = _any(rng, _LAST_JOINTS if number == len(steps) - 1 else _JOINTS) if number else ""
        if joint == " and " and " and " in text.rpartition(".")[2]:
            joint = _any(rng, ". |, then ")
        text += joint + (clause[0].upper() + clause[1:] if joint == ". " else clause)
    if rng.random() < (0.5 if len(steps) < 3 else 0.1):
        return text.lower()
    return f"{text[0].upper()}{text[1:]}."


def vocabulary() -> frozenset[str]:
    """Every word that an instruction can hold."""
    names = [name for table in (ROOM_NAMES, SYNONYMS) for names in table.values() for name in names]
    texts = [*_TEMPLATES.values(), *_WORDS.values(), _HOLDING, _JOINTS, _OPENINGS, *ORDINALS.values(), *names]
    words = re.findall("[a-z]+", re.sub(r"\{\w*\}", " ", " ".join(texts).lower()))
    return frozenset((*words, *PAINTS, "left", "right", "other"))


def _clause(rng: Random, step: Step) -> str:
    def fill(slot: re.Match[str]) -> str:
        if slot[1] in _WORDS:
            return _any(rng, _WORDS[slot[1]])
        if slot[1] in ("side", "nth"):
            return step.side if slot[1] == "side" else ORDINALS[step.number]
        if step.thing and slot[1] == "thing":
            return _thing(rng, step.thing)
        return (" into " * (slot[1] == "into") + _room(rng, step.room)) if step.room else ""

    return re.sub(r"\{(\w+)\}", fill, _any(rng, _TEMPLATES[step.act]))


def _room(rng: Random, room: RoomPhrase) -> str:
    name = f"the {'other ' * room.other}{_name(rng, ROOM_NAMES[room.kind]) if room.kind else 'room'}"
    return f"{name} {_any(rng, _HOLDING).format(_thing(rng, room.holding))}" if room.holding else name


def _thing(rng: Random, thing: Thing) -> str:
    return f"{thing.colour} {_name(rng, SYNONYMS[thing.name])}".strip()


def _name(rng: Random, names: Sequence[str]) -> str:
    return names[0] if rng.random() < _USUAL_NAME else rng.choice(names)


def _any(rng: Random, options: str) -> str:
    return rng.choice(options.split("|"))
