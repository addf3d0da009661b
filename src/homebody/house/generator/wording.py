"""Instructions in everyday words: one sentence for the goal, and one for each of the expert's subgoals."""

from random import Random

from homebody.core.actions import Action
from homebody.core.classes import CONTAINERS, WHOLE_OF
from homebody.core.descriptions import Description
from homebody.core.episodes import Demonstration, Subgoal, SubgoalKind
from homebody.core.ids import class_of
from homebody.core.tasks import Instruction, Task, TaskType
from homebody.house.generator.names import draw_slice_name, indefinite, names_of, plural, preposition
from homebody.house.generator.referring import plain_name, refer

_GOALS = {
    TaskType.PLACE: (
        "{put} {a_thing} {there}",
        "{put} the {thing} {there}",
        "move {a_thing} to the {place}",
        "{take} {a_thing} and {put} it {there}",
        "find {a_thing} and {put} it {there}",
    ),
    TaskType.PLACE_TWO: (
        "{put} two {things} {there}",
        "move two {things} to the {place}",
        "find two {things} and {put} them {there}",
        "collect two {things} and {put} them both {there}",
    ),
    TaskType.EXAMINE: (
        "examine {a_thing} by the light of the {lamp}",
        "look at the {thing} under the {lamp}",
        "{take} {a_thing} and turn on the {lamp}",
        "inspect {a_thing} in the light of the {lamp}",
        "hold {a_thing} and switch on the {lamp}",
    ),
    TaskType.STACK: (
        "{put} {a_carrier} with {a_thing} {inside} it {there}",
        "{put} {a_thing} {inside} {a_carrier}, then {put} the {carrier} {there}",
        "move {a_carrier} holding {a_thing} to the {place}",
        "carry {a_thing} {inside} {a_carrier} to the {place}",
    ),
}
_TREATED_GOALS = (
    "{put} {a_treated_thing} {there}",
    "{put} {a_treated_thing} {there}",
    "{treat} {a_thing} and {put} it {there}",
    "{treat} the {thing}, then {put} it {there}",
)
_TREATMENTS = {
    TaskType.CLEAN: (("clean", "wash", "rinse", "rinse off"), ("clean", "washed", "rinsed")),
    TaskType.HEAT: (("heat", "heat up", "warm up", "microwave"), ("heated", "hot", "warm", "microwaved")),
    TaskType.COOL: (("chill", "cool", "cool down", "refrigerate"), ("chilled", "cold", "cooled")),
}
"""Verbs, then adjectives."""
_STEPS = {
    SubgoalKind.GOTO: ("{turn}{go} to the {place}", "{turn}{go} over to the {place}"),
    SubgoalKind.PICKUP: ("{take} the {thing} from the {place}", "{take} the {thing} that is {there}"),
    SubgoalKind.PUT: ("{put} the {thing} {there}", "{put} the {thing} down {there}"),
    SubgoalKind.SLICE: (
        "slice the {thing} {there}",
        "cut the {thing} into slices",
        "use the knife to slice the {thing}",
    ),
    SubgoalKind.TOGGLE: ("turn on the {thing}", "switch the {thing} on"),
    SubgoalKind.CLEAN: (
        "{treat} the {thing} in the sink, then take it out",
        "put the {thing} in the sink, run the water over it, and pick it up again",
    ),
    SubgoalKind.HEAT: (
        "heat the {thing} in the microwave, then take it out",
        "put the {thing} in the microwave, turn it on, and take the {thing} out when it is hot",
    ),
    SubgoalKind.COOL: (
        "chill the {thing} in the {place}, then take it out",
        "put the {thing} in the {place}, close the door, and take it back out once it is cold",
    ),
}
_STEPS_BEHIND_DOORS = {
    SubgoalKind.PICKUP: ("open the {place} and take out the {thing}", "take the {thing} out of the {place}"),
    SubgoalKind.PUT: ("open the {place}, {put} the {thing} inside and close it", "{put} the {thing} {there}"),
    SubgoalKind.SLICE: ("open the {place} and slice the {thing} inside",),
}
_REQUESTS = {
    TaskType.PLACE: (
        "bring {thing} to the {place}",
        "move {thing} to the {place}",
        "{put} {thing} {onto} the {place}",
        "{take} {thing} and {put} it {there}",
        "find {thing} and {put} it {there}",
    ),
    TaskType.EXAMINE: (
        "{take} {thing} and look at it under the {lamp}",
        "{take} {thing} and turn on the {lamp}",
    ),
}
_TREATED_REQUESTS = "{treat} {thing} and {put} it {there}", "{treat} {thing}, then {put} it {there}"
REQUESTED = (*_REQUESTS, *_TREATMENTS)
"""The types of task that `request` can word."""
_TURNS = {1: "turn right and ", 2: "turn around and ", 3: "turn left and "}


def describe(rng: Random, task: Task, demonstration: Demonstration) -> Instruction:
    writer = _Writer(rng, task)
    return Instruction(
        writer.goal(), tuple(writer.step(demonstration, k) for k in range(len(demonstration.subgoals)))
    )


def request(rng: Random, task: Task, description: Description) -> str:
    """One sentence that asks for the described thing."""
    return _Writer(rng, task).request(description)


class _Writer:
    """Calls each class by one name throughout."""

    def __init__(self, rng: Random, task: Task) -> None:
        self._rng, self._task = rng, task
        self._names = {"": "floor"}

    def goal(self) -> str:
        task = self._task
        thing = draw_slice_name(self._rng, task.object) if task.sliced else self._name(task.object)
        carrier = self._name(task.movable)
        state = self._rng.choice(_TREATMENTS[task.type][1]) if task.type in _TREATMENTS else ""
        return self._sentence(
            _GOALS.get(task.type, _TREATED_GOALS),
            task.receptacle,
            thing=thing,
            a_thing=indefinite(thing),
            things=plural(thing),
            a_treated_thing=indefinite(f"{state} {thing}"),
            lamp=self._name(task.lamp),
            carrier=carrier,
            a_carrier=indefinite(carrier),
            inside=preposition(task.movable),
        )

    def request(self, description: Description) -> str:
        rng, task = self._rng, self._task
        self._names |= {cls: plain_name(rng, cls) for cls in (task.receptacle, task.lamp) if cls}
        return self._sentence(
            _REQUESTS.get(task.type, _TREATED_REQUESTS),
            task.receptacle,
            thing=refer(rng, task.object, description),
            onto=f"{preposition(task.receptacle)}to",
            lamp=self._name(task.lamp),
        )

    def step(self, demonstration: Demonstration, index: int) -> str:
        subgoal = demonstration.subgoals[index]
        if subgoal.kind is SubgoalKind.GOTO:
            walk = [step.action for step in demonstration.steps if step.subgoal == index]
            return self._walk(walk, demonstration.subgoals[index + 1])
        place = class_of(subgoal.receptacle)
        templates = _STEPS | _STEPS_BEHIND_DOORS if place in CONTAINERS else _STEPS
        return self._sentence(templates[subgoal.kind], place, thing=self._name(class_of(subgoal.object)))

    def _walk(self, actions: list[Action], following: Subgoal) -> str:
        landmark = class_of(following.receptacle or following.object)
        moves = Action.MoveAhead in actions
        opening = actions[: actions.index(Action.MoveAhead)] if moves else actions
        turn = _TURNS.get((opening.count(Action.RotateRight) - opening.count(Action.RotateLeft)) % 4, "")
        templates = _STEPS[SubgoalKind.GOTO] if moves else ("{turn}look at the {place}",)
        return self._sentence(templates, landmark, turn=turn)

    def _name(self, cls: str) -> str:
        if cls not in self._names:
            whole = WHOLE_OF.get(cls)
            self._names[cls] = draw_slice_name(self._rng, whole) if whole else self._rng.choice(names_of(cls))
        return self._names[cls]

    def _sentence(self, templates: tuple[str, ...], place: str, **words: str) -> str:
        choice = self._rng.choice
        text = choice(templates).format(
            place=self._name(place),
            there=f"{preposition(place)} the {self._name(place)}",
            put=choice(("put", "put", "place", "set")),
            take=choice(("pick up", "pick up", "take", "grab", "get")),
            go=choice(("go", "walk", "head")),
            treat=choice(_TREATMENTS[self._task.type][0]) if self._task.type in _TREATMENTS else "",
            **words,
        )
        return f"{text[0].upper()}{text[1:]}."
