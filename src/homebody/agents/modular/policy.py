"""Working through the subtasks: what each one wants, and how to recover when it goes wrong."""

from typing import NamedTuple

import numpy as np

from homebody.agents.modular.agenda import Agenda
from homebody.agents.modular.approach.aims import Aim, Place, Want
from homebody.agents.modular.chooser import Chooser
from homebody.agents.modular.config import Config
from homebody.agents.modular.executor import Executor, Outcome
from homebody.agents.modular.readings import Readings
from homebody.agents.modular.robot import Robot, Steps
from homebody.agents.modular.skills import Skills
from homebody.agents.modular.subtasks import PUT_DOWN, Subtask, Verb, subtask
from homebody.core.actions import Action
from homebody.core.classes import CLASSES, CONTAINERS, PICKUPABLE, WHOLE_OF
from homebody.core.tasks import TaskType

_MOST_IDLE_ROUNDS = 30
_REVISE_EVERY = 4
_MOST_MISTAKES = 3


class Delivery(NamedTuple):
    """The first of two things, once it is put down."""

    receptacle: Aim
    place: Place
    known_before: int
    fetching: Want


class Policy:
    def __init__(
        self,
        robot: Robot,
        skills: Skills,
        executor: Executor,
        agenda: Agenda,
        readings: Readings,
        config: Config,
        chooser: Chooser | None = None,
        again: bool = False,
    ) -> None:
        """`chooser` picks the task's object. With `again`, that is the one of its class last put down."""
        self._chooser, self._again = chooser, again
        self._robot, self._skills, self._executor = robot, skills, executor
        self._agenda, self._readings, self._config = agenda, readings, config
        self._wants: dict[tuple[int, Subtask], Want] = {}
        self._delivery: Delivery | None = None
        self._revised_at = -_REVISE_EVERY
        self._mistakes, self._hand_seen_at = 0, -1

    def run(self) -> Steps[None]:
        robot, idle = self._robot, 0
        while not self._agenda.finished:
            steps = robot.steps
            self._reconsider()
            yield from self._work()
            idle = idle + 1 if robot.steps == steps else 0
            if idle > _MOST_IDLE_ROUNDS:
                yield from robot.do(Action.RotateRight)
        yield from self._skills.shut()

    def _reconsider(self) -> None:
        robot, agenda = self._robot, self._agenda
        if self._config.revise and robot.steps - self._revised_at >= _REVISE_EVERY:
            self._revised_at = robot.steps
            if (task := self._readings.best(agenda.past, agenda.task)) != agenda.task:
                agenda.change_to(task)
                self._delivery = self._delivery if agenda.done else None
        if (taken := self._just_taken()) and robot.hand.looks_unlike(taken.classes):
            self._mistakes += 1
            self._rewind()

    def _just_taken(self) -> Subtask | None:
        """The subtask that filled the hand, while what is in the hand may still be doubted."""
        robot, past = self._robot, self._agenda.past
        checking = self._config.check_hand and self._mistakes < _MOST_MISTAKES
        return past[-1] if checking and robot.hand.full and past and past[-1].verb is Verb.TAKE else None

    def _work(self) -> Steps[None]:
        robot, agenda = self._robot, self._agenda
        hand_in_the_way = robot.hand.full and agenda.present.verb is Verb.TAKE
        agenda.errand = PUT_DOWN if hand_in_the_way else None
        want = self._want(agenda.errand or agenda.present)
        if self._chooser and self._is_for_object(want) and (yield from self._chooser.narrow(want)):
            return
        outcome = yield from self._executor.find(want)
        if outcome.aim and self._should_see_hand_first():
            self._hand_seen_at = robot.odometry.changes
            yield from robot.do(Action.LookUp if robot.pose.horizon > 30 else Action.LookDown)
            return
        if outcome.aim:
            outcome = yield from self._executor.act(want, outcome.aim)
        if not outcome.worked:
            yield from self._recover(want, outcome)
        elif hand_in_the_way:
            agenda.errand = None
            if self._mistakes and self._skills.placed:
                self._want(agenda.present).spurned.append(self._skills.put_place)
        else:
            self._follow_up(want, outcome)
            agenda.done, self._revised_at = agenda.done + 1, -_REVISE_EVERY

    def _is_for_object(self, want: Want) -> bool:
        """Whether it is the first that the task does with its object."""
        task = self._agenda.task
        verb = Verb.SLICE if task.sliced else Verb.TAKE
        return want.verb is verb and self._agenda.role == "object"

    def _should_see_hand_first(self) -> bool:
        taken = self._just_taken()
        unconfirmed = (
            taken is not None and self._robot.map.error > 0 and self._robot.hand.support(taken.classes) < 0.3
        )
        return unconfirmed and self._hand_seen_at != self._robot.odometry.changes and not self._skills.door

    def _want(self, present: Subtask) -> Want:
        key = self._agenda.done, present
        if key not in self._wants:
            self._wants[key] = self._new_want(present)
        return self._wants[key]

    def _new_want(self, present: Subtask) -> Want:
        want, skills, delivery = Want(present.verb, present.classes), self._skills, self._delivery
        if present.verb is Verb.RETAKE:
            want = self._retaking(present.classes)
        elif present.verb is Verb.RUN and present.name == "Microwave":
            want.reuse = skills.receptacle
        elif present.verb is Verb.RUN:
            want.within, want.beside = Place(skills.put_place.centre, 0.8), skills.put_place.centre
        elif present.verb is Verb.STOW and skills.door and self._config.shortcuts:
            want.reuse = skills.door.closed
        elif present.verb is Verb.PUT and delivery and self._config.recover:
            want.reuse = delivery.receptacle  # Both things have to go to the very same one.
        elif present.verb is Verb.PUT:
            want.watch = self._agenda.task.type is TaskType.PLACE_TWO
        elif present.verb is Verb.TAKE:
            if delivery:
                want.outside, want.older_than = delivery.place, delivery.known_before
            if present.name in WHOLE_OF and skills.sliced:
                want.within = Place(skills.sliced.centre, 0.3 + 2 * self._robot.map.error)
                if self._config.recover:
                    want.reuse, want.behind = skills.sliced, skills.sliced_in
        if self._again and self._is_for_object(want):
            want.within = next(
                (each.place for each in skills.put_down[::-1] if each.cls in want.classes), None
            )
        if (
            self._agenda.another
            and present.verb in (Verb.TAKE, Verb.SLICE, Verb.LOAD)
            and self._agenda.role != "knife"
        ):
            want.left_alone = [each for each in skills.put_down if each.cls in present.classes]
        return want

    def _retaking(self, classes: frozenset[str]) -> Want:
        """The thing that was put down last."""
        skills, receptacle = self._skills, self._skills.receptacle
        behind = receptacle if receptacle and receptacle.cls in CONTAINERS else None
        return Want(Verb.RETAKE, classes, within=skills.put_place, reuse=skills.placed, behind=behind)

    def _follow_up(self, want: Want, outcome: Outcome) -> None:
        skills, agenda, first, aim = self._skills, self._agenda, self._delivery, outcome.aim
        assert aim
        if want.verb is Verb.LOAD and not self._robot.hand.full:
            agenda.subtasks.insert(agenda.done + 1, subtask(Verb.RETAKE, aim.cls))
        if want.verb is not Verb.PUT or agenda.task.type is not TaskType.PLACE_TWO:
            return
        again = aim
        if skills.placed and aim.cls not in CONTAINERS:  # The first thing now covers part of the mask.
            again = aim._replace(mask=aim.mask & ~skills.placed.mask)
        fetching = self._retaking(agenda.past[-1].classes)
        self._delivery = Delivery(again, skills.landing_area, skills.known_before_put, fetching)
        # If the first receptacle had no room for the second thing, fetch the first thing to the second.
        if (
            first
            and first.receptacle is not aim
            and self._config.recover
            and agenda.subtasks.count(agenda.present) == 2
        ):
            take, put = agenda.subtasks[-2:]
            self._wants[len(agenda.subtasks), take] = first.fetching
            agenda.subtasks += [take, put]

    def _recover(self, want: Want, outcome: Outcome) -> Steps[None]:
        if outcome.lost and want.verb is Verb.RETAKE and self._config.recover:
            self._rewind()
        elif outcome.lost:
            want.within = None
        elif outcome.aim and self._config.recover and want.failures.total() >= 2:
            if want.verb is Verb.SLICE:  # What it holds is no knife.
                self._mistakes += 1
                self._rewind()
            elif want.verb is Verb.PUT and outcome.aim.thing >= 0 and want.failures[outcome.aim.thing] >= 2:
                yield from self._make_room(want, outcome.aim.thing)

    def _make_room(self, want: Want, receptacle: int) -> Steps[None]:
        """Put the held thing aside, move the largest thing out of the receptacle, and take it again."""
        things, executor, skills = self._robot.map.things, self._executor, self._skills
        contents = things.contents_of(receptacle, PICKUPABLE).tolist()
        if not contents or self._delivery or self._robot.odometry.spare_failures < 2:
            return
        blocker = things.all[max(contents, key=lambda number: np.prod(things.all["half"][number, ::2]))]
        clearing = Want(
            Verb.TAKE, frozenset({CLASSES[blocker["cls"]]}), Place(blocker["centre"].copy(), 0.15)
        )
        if not (yield from executor.complete(Want(Verb.STOW, PUT_DOWN.classes - want.classes))):
            return
        retaking = self._retaking(frozenset({skills.held}))
        if (yield from executor.complete(clearing)):
            yield from executor.complete(Want(Verb.STOW, PUT_DOWN.classes - want.classes))
        if not (yield from executor.complete(retaking)):
            self._rewind()
        want.failures[receptacle] = 1
        want.tried.clear()

    def _rewind(self) -> None:
        self._agenda.rewind()
        self._wants = {key: want for key, want in self._wants.items() if key[0] <= self._agenda.done}
