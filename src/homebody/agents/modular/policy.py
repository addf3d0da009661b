"""Working through the subtasks: search until a target is known, approach it, act, and recover."""

import numpy as np

from homebody.agents.modular.approach.aims import Aim, Approach, Place, Want
from homebody.agents.modular.config import Config
from homebody.agents.modular.mapping.grid import camera_at, distance_across
from homebody.agents.modular.readings import Readings
from homebody.agents.modular.robot import Robot, Steps
from homebody.agents.modular.search.searcher import Searcher
from homebody.agents.modular.skills import Skills
from homebody.agents.modular.subtasks import PUT_DOWN, Subtask, Verb, subtask, subtasks_of
from homebody.core.actions import Action
from homebody.core.camera import HIGHEST_LOOK, LOOK_STEP, LOWEST_LOOK
from homebody.core.classes import CLASSES, CONTAINERS, WHOLE_OF

_MOST_IDLE_ROUNDS = 30
_REVISE_EVERY = 4
_FORGIVE_AFTER = 80
"""Steps of fruitless search, after which targets that were given up get another chance."""


class Policy:
    def __init__(
        self,
        robot: Robot,
        skills: Skills,
        approach: Approach,
        searcher: Searcher,
        readings: Readings,
        config: Config,
    ) -> None:
        self._robot, self._skills, self._approach, self._searcher = robot, skills, approach, searcher
        self._readings, self._config = readings, config
        self.task = readings.first
        self.subtasks = subtasks_of(self.task, config)
        self.done = 0
        self.errand: Subtask | None = None
        """A subtask put in before the present one: to search a container, or to empty the hand."""
        self._wants: dict[tuple[int, Subtask], Want] = {}
        self._delivery: Aim | None = None
        self._delivered: Place | None = None
        self._searching_since = self._revised_at = -_REVISE_EVERY
        self._mistakes: list[int] = []

    def run(self) -> Steps[None]:
        robot, idle = self._robot, 0
        while self.done < len(self.subtasks):
            steps = robot.steps
            yield from self._work()
            idle = idle + 1 if robot.steps == steps else 0
            if idle > _MOST_IDLE_ROUNDS:
                yield from robot.do(Action.RotateRight)
        yield from self._skills.shut()

    def _work(self) -> Steps[None]:
        robot = self._robot
        if self._config.revise and robot.steps - self._revised_at >= _REVISE_EVERY:
            self._revise()
        if self._config.check_hand and self._holds_wrong_thing():
            self._rewind()
        present = self.subtasks[self.done]
        if robot.hand.full and present.verb is Verb.TAKE:
            yield from self._empty_hand()
            return
        want = self._wants.get((self.done, present)) or self._new_want(present)
        aim = self._remembered_aim(want)
        if not aim and want.verb is Verb.PUT and self._is_second_delivery(want):
            aim = yield from self._return_to_delivery(want)
        if not aim:
            if not self._approach.knows(want):
                yield from self._look_for(want)
                return
            self._searching_since = robot.steps
            aim = yield from self._approach.advance(want)
        if not aim:
            return
        if (yield from self._act(want, aim)):
            self.done += 1
            self._searching_since, self._revised_at = robot.steps, -_REVISE_EVERY
            self._searcher.restart()
        else:
            yield from self._approach.failed(want, aim)
            if want.verb in (Verb.PUT, Verb.STOW) and aim.cls in CONTAINERS and self.errand is None:
                yield from self._skills.shut()

    def _new_want(self, present: Subtask) -> Want:
        want, skills = Want(present.verb, present.classes), self._skills
        if present.verb is Verb.RETAKE:
            want.within = skills.put_place
        elif present.verb is Verb.RUN and present.name == "Faucet":
            want.within, want.beside = Place(skills.put_place.centre, 0.8), skills.put_place.centre
        elif present.verb is Verb.TAKE:
            want.outside = self._delivered
            if present.name in WHOLE_OF and skills.sliced:
                want.within = Place(skills.sliced.centre, 0.3 + 2 * self._robot.map.error)
        self._wants[self.done, present] = want
        return want

    def _remembered_aim(self, want: Want) -> Aim | None:
        """A mask from a moment ago that is still good, as the robot has not moved."""
        skills, aim = self._skills, None
        if want.verb is Verb.RETAKE and (skills.door or not self._put_in_container()):
            aim = skills.placed
        elif want.verb is Verb.RUN and "Microwave" in want.classes:
            aim = skills.receptacle
        elif want.verb is Verb.STOW and skills.door and self._config.shortcuts:
            aim = skills.door.closed
        return aim if aim and aim.pose == self._robot.pose and aim.pose not in want.tried else None

    def _put_in_container(self) -> bool:
        return self._skills.receptacle is not None and self._skills.receptacle.cls in CONTAINERS

    def _is_second_delivery(self, want: Want) -> bool:
        delivery = self._delivery
        return self._config.approach == "stance" and delivery is not None and delivery.pose not in want.tried

    def _return_to_delivery(self, want: Want) -> Steps[Aim | None]:
        """Both things have to go to the same receptacle, and the first one's mask is sure to select it."""
        assert self._delivery
        if (yield from self._robot.go(self._delivery.pose)):
            return self._delivery
        want.tried.add(self._delivery.pose)
        return None

    def _act(self, want: Want, aim: Aim) -> Steps[bool]:
        skills, robot = self._skills, self._robot
        match want.verb:
            case Verb.SLICE:
                return (yield from skills.slice(aim))
            case Verb.STOW:
                return (yield from skills.put(aim))
            case Verb.RUN:
                return (yield from skills.run(aim))
            case Verb.LIGHT:
                lit = yield from robot.do(Action.ToggleObjectOn, aim.mask)
                # A lamp whose shade is out of view looks the same when it is on.
                return lit or bool(want.failures[aim.thing])
            case Verb.LOAD:
                worked = yield from skills.load(aim)
                if worked and not robot.hand.full:
                    self.subtasks.insert(self.done + 1, subtask(Verb.RETAKE, aim.cls))
                    skills.placed = None
                    return True
            case Verb.PUT:
                worked = yield from skills.put(aim)
                if (
                    worked
                    and self.subtasks[self.done + 1 :][:1]
                    and self.subtasks[self.done + 1].verb is Verb.TAKE
                ):
                    self._delivery, self._delivered = aim, skills.put_place
            case _:
                worked = yield from skills.take(aim)
        if worked:
            yield from skills.shut()
        return worked

    def _look_for(self, want: Want) -> Steps[None]:
        robot, skills, things = self._robot, self._skills, self._robot.map.things
        if want.verb is Verb.RETAKE and self._put_in_container() and not skills.door:
            assert skills.receptacle
            if (yield from robot.go(skills.receptacle.pose)) and (yield from skills.open(skills.receptacle)):
                return
        yield from skills.shut()
        if (container := self._hiding_place(want)) < 0:
            if want.within:
                self._lose_place(want)
                return
            if robot.steps - self._searching_since > _FORGIVE_AFTER:
                self._searching_since = robot.steps
                want.forgive()
            container = yield from self._searcher.advance(want, self._hint_slot())
        if container >= 0:
            cls = CLASSES[things.all["cls"][container]]
            self.errand = subtask(Verb.SEARCH, cls)
            yield from self._search_container(Want(Verb.SEARCH, frozenset({cls}), thing=container), want)
            self.errand = None

    def _hiding_place(self, want: Want) -> int:
        """The container in which a target was seen, or -1."""
        things = self._robot.map.things
        for number in things.plausible(want.classes, hidden=True).tolist():
            centre = things.all["centre"][number]
            if want.misses[number] < 2 and not (want.outside and want.outside.holds(centre)):
                if not want.within or want.within.holds(centre):
                    want.misses[number] += 1
                    return int(things.all["inside"][number])
        return -1

    def _lose_place(self, want: Want) -> None:
        if want.verb is Verb.RETAKE and self._config.approach == "stance":
            self._rewind()
        else:
            want.within = None

    def _search_container(self, container: Want, want: Want) -> Steps[None]:
        robot, skills, approach = self._robot, self._skills, self._approach
        things, began, aim = robot.map.things.all, robot.steps, None
        while not aim and robot.steps - began < 100:
            if robot.steps > began and robot.steps % 3 == 0 and approach.knows(want):
                return
            if not approach.knows(container):
                break
            aim = yield from approach.advance(container)
        if not aim or aim.cls not in CONTAINERS or not (yield from skills.open(aim)):
            things["searched"][container.thing] += 1
            return
        for horizon in self._horizons_to_see(container.thing):
            if approach.knows(want):
                return
            yield from robot.look(horizon)
        if not approach.knows(want):
            yield from skills.shut()

    def _horizons_to_see(self, container: int) -> list[int]:
        """Those that show the rest of a tall container, or that give an unreliable detector a second chance."""
        robot, thing = self._robot, self._robot.map.things.all[container]
        eye, now = camera_at(robot.pose)[0], robot.pose.horizon
        ends = eye[1] - thing["centre"][1] + np.array([-0.6, 0.8]) * thing["half"][1]
        top, bottom = np.degrees(np.arctan2(ends, distance_across(thing["centre"], eye) + 0.1))
        horizons = [now - LOOK_STEP * k for k in (1, 2, 3) if top < now - LOOK_STEP * (k + 1)]
        horizons += [now + LOOK_STEP * k for k in (1, 2) if bottom > now + LOOK_STEP * (k + 1)]
        if robot.map.error and not horizons:
            horizons = [now + (LOOK_STEP if top + bottom > 2 * now and now < LOWEST_LOOK else -LOOK_STEP)]
        return [horizon for horizon in horizons if HIGHEST_LOOK <= horizon <= LOWEST_LOOK]

    def _empty_hand(self) -> Steps[None]:
        self.errand = PUT_DOWN
        want = self._wants.setdefault(
            (-self._robot.odometry.changes, PUT_DOWN), Want(Verb.STOW, PUT_DOWN.classes)
        )
        if not self._approach.knows(want):
            yield from self._look_for(want)
        elif aim := (yield from self._approach.advance(want)):
            if not (yield from self._skills.put(aim)):
                yield from self._approach.failed(want, aim)
            elif (
                self._skills.placed
                and self._skills.placed.thing >= 0
                and self._skills.held in self._present_classes()
            ):
                self._robot.map.things.all["gone"][self._skills.placed.thing] = True
        self.errand = None

    def _present_classes(self) -> frozenset[str]:
        return self.subtasks[self.done].classes

    def _holds_wrong_thing(self) -> bool:
        hand, last = self._robot.hand, self.subtasks[self.done - 1]
        if not (hand.full and self.done and last.verb is Verb.TAKE) or len(self._mistakes) >= 2:
            return False
        right = sum(hand.labels[cls] for cls in {WHOLE_OF.get(cls, cls) for cls in last.classes})
        wrong = max(hand.labels.values(), default=0) > 2.5 + 3 * right
        self._mistakes += [self._robot.steps] * wrong
        return wrong

    def _rewind(self) -> None:
        """Go back to the last subtask that takes something up."""
        self.subtasks = subtasks_of(self.task, self._config)
        self.done = max(
            index for index, each in enumerate(self.subtasks[: self.done]) if each.verb is Verb.TAKE
        )
        self._wants = {key: want for key, want in self._wants.items() if key[0] <= self.done}

    def _revise(self) -> None:
        self._revised_at = self._robot.steps
        task = self._readings.best(self.subtasks[: self.done], self.task)
        if task != self.task:
            self.task, self.subtasks = task, subtasks_of(task, self._config)
            self._searcher.restart()

    def _hint_slot(self) -> str:
        """Which of the instruction's hints is about the present target."""
        present = self.subtasks[self.done]
        if present.verb is Verb.LOAD:
            return "movable"
        if present.verb is Verb.TAKE and self.task.sliced and self.done == 0:
            return "knife"
        return "second" if self._delivery else "object"
