"""Working through the subtasks: search until a target is known, approach it, act, and recover."""

from typing import NamedTuple

from homebody.agents.modular.agenda import Agenda
from homebody.agents.modular.approach.aims import Aim, Approach, Place, Want
from homebody.agents.modular.config import Config
from homebody.agents.modular.finder import Finder
from homebody.agents.modular.readings import Readings
from homebody.agents.modular.robot import Robot, Steps
from homebody.agents.modular.skills import Skills
from homebody.agents.modular.subtasks import PUT_DOWN, Subtask, Verb, subtask
from homebody.core.actions import Action
from homebody.core.classes import CONTAINERS, WHOLE_OF
from homebody.core.tasks import TaskType

_MOST_IDLE_ROUNDS = 30
_REVISE_EVERY = 4
_MOST_MISTAKES = 3


class Delivery(NamedTuple):
    """The first of two things, once it is put down."""

    receptacle: Aim
    place: Place
    known_before: int


class Policy:
    def __init__(
        self,
        robot: Robot,
        skills: Skills,
        approach: Approach,
        finder: Finder,
        agenda: Agenda,
        readings: Readings,
        config: Config,
    ) -> None:
        self._robot, self._skills, self._approach, self._finder = robot, skills, approach, finder
        self._agenda, self._readings, self._config = agenda, readings, config
        self._wants: dict[tuple[int, Subtask], Want] = {}
        self._delivery: Delivery | None = None
        self._revised_at = -_REVISE_EVERY
        self._mistakes = self._hand_looks = 0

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
                self._finder.restart()
        just_taken = agenda.done and robot.hand.full and agenda.past[-1].verb is Verb.TAKE
        if self._config.check_hand and just_taken and self._mistakes < _MOST_MISTAKES:  # noqa: SIM102
            if robot.hand.looks_unlike(agenda.past[-1].classes):
                self._mistakes += 1
                self._rewind()

    def _work(self) -> Steps[None]:
        agenda = self._agenda
        hand_in_the_way = self._robot.hand.full and agenda.present.verb is Verb.TAKE
        agenda.errand = PUT_DOWN if hand_in_the_way else None
        present = agenda.errand or agenda.present
        want = self._wants.get((agenda.done, present)) or self._new_want(present)
        aim = yield from self._remembered_aim(want)
        if not aim and self._approach.knows(want):
            aim = yield from self._approach.advance(want)
        elif not aim and not (yield from self._finder.look_for(want)):
            self._give_up_place(want)
        if not aim:
            return
        if self._should_see_hand_first():
            yield from self._robot.do(Action.LookUp if self._robot.pose.horizon > 30 else Action.LookDown)
            self._hand_looks += 1
            return
        opens = want.verb in (Verb.PUT, Verb.STOW) and aim.cls in CONTAINERS
        if opens and not (yield from self._finder.open(want, aim)):
            return
        if not (yield from self._act(want, aim)):
            if opens and want.verb is Verb.PUT:
                yield from self._skills.shut()
            yield from self._approach.failed(want, aim)
            if want.verb is Verb.SLICE and self._config.check_hand and want.failures.total() >= 2:
                self._rewind()  # What it holds is no knife.
            return
        if (
            hand_in_the_way
            and self._skills.placed
            and (taking := self._wants.get((agenda.done, agenda.present)))
        ):
            taking.spurned.append(self._skills.put_place)
        agenda.done, agenda.errand = agenda.done + (not hand_in_the_way), None
        self._revised_at = -_REVISE_EVERY
        self._finder.restart()

    def _should_see_hand_first(self) -> bool:
        """Whether it is about to use a thing that it has taken, and has not yet recognised in its hand."""
        robot, past = self._robot, self._agenda.past
        if not (self._config.check_hand and robot.map.error and robot.hand.full and past):
            return False
        unconfirmed = past[-1].verb is Verb.TAKE and robot.hand.support(past[-1].classes) < 0.3
        return unconfirmed and self._hand_looks < 2 and not self._skills.door

    def _new_want(self, present: Subtask) -> Want:
        want, skills = Want(present.verb, present.classes), self._skills
        if present.verb is Verb.RETAKE:
            want.within = skills.put_place
        elif present.verb is Verb.RUN and present.name == "Faucet":
            want.within, want.beside = Place(skills.put_place.centre, 0.8), skills.put_place.centre
        elif present.verb is Verb.TAKE:
            if self._delivery:
                _, want.outside, want.older_than = self._delivery
            if present.name in WHOLE_OF and skills.sliced:
                want.within = Place(skills.sliced.centre, 0.3 + 2 * self._robot.map.error)
        self._wants[self._agenda.done, present] = want
        return want

    def _remembered_aim(self, want: Want) -> Steps[Aim | None]:
        """A mask from before, which is still good from the same pose."""
        robot, skills, aim = self._robot, self._skills, None
        if want.verb is Verb.RETAKE:
            last = skills.receptacle
            if last and last.cls in CONTAINERS and not skills.door and not want.tried:  # noqa: SIM102
                if not ((yield from robot.go(last.pose)) and (yield from skills.open(last))):
                    want.tried.add(last.pose)
            aim = skills.placed
            if not aim and skills.door and robot.pose == skills.door.closed.pose and not want.tried:
                yield from self._finder.look_inside(want)
        elif want.verb is Verb.TAKE and want.within and self._is_unsure_of_slices(want):
            assert skills.sliced
            if not (yield from robot.go(skills.sliced.pose)):
                want.tried.add(skills.sliced.pose)
            aim = skills.slices_in_view()
        elif want.verb is Verb.RUN and "Microwave" in want.classes:
            aim = skills.receptacle
        elif want.verb is Verb.STOW and skills.door and self._config.shortcuts:
            aim = skills.door.closed
        elif want.verb is Verb.PUT and self._delivery and self._config.approach == "stance":
            aim = self._delivery.receptacle  # Both things have to go to the very same one.
            if aim.pose not in want.tried and not (yield from robot.go(aim.pose)):
                want.tried.add(aim.pose)
        return aim if aim and aim.pose == robot.pose and aim.pose not in want.tried else None

    def _is_unsure_of_slices(self, want: Want) -> bool:
        """Whether a detector that may misname slices is asked for them, with no door in between."""
        sliced, skills = self._skills.sliced, self._skills
        if not (sliced and want.within and self._robot.map.error and self._config.approach == "stance"):
            return False
        return (
            want.within.centre is sliced.centre
            and not want.tried
            and (bool(skills.door) or not skills.sliced_inside)
        )

    def _act(self, want: Want, aim: Aim) -> Steps[bool]:
        skills, agenda = self._skills, self._agenda
        match want.verb:
            case Verb.SLICE:
                return (yield from skills.slice(aim))
            case Verb.STOW:
                return (yield from skills.put(aim))
            case Verb.RUN:
                return (yield from skills.run(aim))
            case Verb.LIGHT:
                lit = yield from self._robot.do(Action.ToggleObjectOn, aim.mask)
                # A lamp whose shade is out of view looks the same when it is on.
                return lit or bool(want.failures[aim.thing])
            case Verb.LOAD:
                worked = yield from skills.load(aim)
                if worked and not self._robot.hand.full:
                    agenda.subtasks.insert(agenda.done + 1, subtask(Verb.RETAKE, aim.cls))
                    return True
            case Verb.PUT:
                worked = yield from skills.put(aim)
                if worked and agenda.task.type is TaskType.PLACE_TWO:
                    self._delivered(aim)
            case _:
                worked = yield from skills.take(aim)
        if worked:
            yield from skills.shut()
        return worked

    def _delivered(self, aim: Aim) -> None:
        """If the first receptacle had no room for the second thing, fetch the first thing to the second."""
        skills, agenda, first = self._skills, self._agenda, self._delivery
        self._delivery = Delivery(
            aim, Place(skills.put_place.centre, 0.5 if skills.placed else 1.2), skills.known_before_put
        )
        elsewhere = first and first.receptacle is not aim and self._config.approach == "stance"
        if first and elsewhere and agenda.subtasks.count(agenda.present) == 2:
            take, put = agenda.subtasks[-2:]
            self._wants[len(agenda.subtasks), take] = Want(take.verb, take.classes, within=first.place)
            agenda.subtasks += [take, put]

    def _give_up_place(self, want: Want) -> None:
        if want.verb is Verb.RETAKE and self._config.approach == "stance":
            self._rewind()
        else:
            want.within = None

    def _rewind(self) -> None:
        self._agenda.rewind()
        self._wants = {key: want for key, want in self._wants.items() if key[0] <= self._agenda.done}
