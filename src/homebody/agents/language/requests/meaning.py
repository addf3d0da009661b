"""From clauses to chores: which thing each clause is about, and what it adds to that thing's chore."""

from collections.abc import Sequence
from dataclasses import replace

from homebody.agents.language.names import name_of
from homebody.agents.language.requests.chores import APPLIANCES, MOVES, TREATMENTS, Chore
from homebody.agents.language.requests.clauses import Clause, Mention, NotUnderstoodError, Phrase, unplaced
from homebody.agents.language.requests.describing import are_distinct, is_landmark
from homebody.agents.language.requests.destinations import send
from homebody.agents.language.requests.ellipsis import completed
from homebody.agents.language.requests.lexicon import Part
from homebody.core.classes import KNIVES, MOVABLE_RECEPTACLES, PORTABLE

_OTHER_HEATERS = frozenset({"StoveBurner", "Toaster", "CoffeeMachine", "BathtubBasin", *APPLIANCES.values()})


_TOOLS: dict[Part | None, frozenset[str]] = {
    Part.SLICE: KNIVES,
    Part.WASH: frozenset({"Cloth", "DishSponge", "ScrubBrush", "SoapBar", "SoapBottle"}),
}


class Interpreter:
    def __init__(self, clauses: Sequence[Clause], is_order: bool) -> None:
        """With `is_order`, a first clause needs no verb: "the apple in the fridge, please"."""
        self.chores: list[Chore] = []
        self.ignored: list[str] = []
        self.notes: list[str] = []
        self._focus: list[Chore] = []
        """What "it" and "them" mean."""
        self._place: tuple[str, ...] = ()
        """What "there" and "in it" mean."""
        self._lit: tuple[str, ...] = ()
        """A lamp that is switched on, and waits for a thing to be looked at."""
        self._opened: set[str] = set()
        self._used: set[str] = set()
        self._looked_at: list[Chore] = []
        self._cut: list[Chore] = []
        self._located: list[Chore] = []
        """Those that must be given a place: their appliance will not do."""
        clauses = completed(clauses, is_order)
        for index, clause in enumerate(clauses):
            self._drop_qualifiers(clause, clauses[index + 1 :])
            self._follow(clause)
        self._finish()

    def _follow(self, clause: Clause) -> None:
        if clause.verb is Part.THROW and any(phrase.word == "at" for phrase in clause.phrases):
            raise NotUnderstoodError("Homebody throws nothing at anything: say where to put it")
        if clause.verb in (Part.GO, Part.OPEN, Part.USE):
            self._prepare(clause)
        elif clause.verb is Part.SWITCH:
            self._switch(clause)
        else:
            objects = clause.objects or [Mention("it", count=None)]
            self._focus = list(
                dict.fromkeys(chore for each in objects for chore in self._about(each, clause))
            )
            for chore in self._focus:
                self._apply(clause, chore)

    def _drop_qualifiers(self, clause: Clause, later: Sequence[Clause]) -> None:
        """Set aside what only says which one is meant, or where it is now."""
        kept: list[Phrase] = []
        for phrase in clause.phrases:
            mention, preposition = phrase.mention, phrase.preposition
            placed = any(each.preposition in (Part.AT, Part.TO) and each.mention for each in kept)
            if mention is None or not (mention.classes or mention.is_room):
                kept.append(phrase)
            elif mention.is_room and preposition is Part.TO:
                # Whatever place came before is where the thing is now.
                self.ignored += [each.text for each in (*kept, phrase)]
                kept = [Phrase(Part.TO, phrase.word, mention)]
            elif mention.is_room or preposition is Part.FROM:
                self._used.update(mention.classes)
                self._place = mention.classes if mention.is_fixed else self._place
                self.ignored.append(phrase.text)
            elif mention.is_lamp and clause.verb not in MOVES and not is_landmark(phrase, clause, later):
                kept.append(phrase)
            elif (
                phrase.word == "under"
                and not placed
                and (mention.is_lamp or "CoffeeMachine" in mention.classes)
            ):
                kept.append(replace(phrase, preposition=Part.TO))
            elif preposition is Part.NEAR or (preposition is Part.OF and placed and mention.is_fixed):
                self.ignored.append(phrase.text)
            else:
                kept.append(phrase)
        clause.phrases = kept

    def _prepare(self, clause: Clause) -> None:
        """Going somewhere, opening it or using it is part of a chore that another clause names."""
        if clause.phrases:
            raise unplaced(clause.phrases[0])
        for mention in clause.objects:
            self._place = mention.classes if mention.is_fixed else self._place
            if clause.verb is Part.USE and mention.is_lamp:
                self._lit = mention.classes
            elif clause.verb is not Part.GO:
                self._opened.update(mention.classes[:1])

    def _switch(self, clause: Clause) -> None:
        words = [phrase.word for phrase in clause.phrases if phrase.mention is None]
        if "off" in words or clause.away or (words != ["on"] and clause.word.startswith(("turn", "switch"))):
            raise NotUnderstoodError("Homebody only switches on lamps, to look at something that it holds")
        target = clause.objects[0] if clause.objects else Mention()
        held = self._focus[-1] if self._focus else None
        if held and "Microwave" in held.places and target.classes in ((), ("Microwave",)):
            held.states.add(Part.HEAT)
            return
        lamps = target.classes or (held.lamps if held else ()) or self._place
        if not Mention(classes=lamps).is_lamp or len(clause.objects) > 1:
            raise NotUnderstoodError("Homebody only switches on lamps, to look at something that it holds")
        self._lit = lamps
        for phrase in clause.phrases:
            if phrase.preposition is Part.WITH and phrase.mention:
                self._focus = self._about(phrase.mention, clause)
                held = self._focus[-1]
            elif phrase.mention:
                self.ignored.append(phrase.text)
        if held and not held.places:
            held.lamps, self._lit = min(held.lamps or lamps, lamps, key=len), ()

    def _about(self, mention: Mention, clause: Clause) -> list[Chore]:
        """The chores that an object of the clause stands for: those begun already, or a new one."""
        if mention.is_room or mention.is_fixed:
            raise NotUnderstoodError(
                f'Cannot {clause.word or "move"} "{mention.text}": name a thing to carry'
            )
        if not mention.classes:
            if not self._focus:
                raise NotUnderstoodError(f'Cannot tell what "{mention.text}" means: name the thing')
            last = self._focus[-1]
            if not mention.states and (
                (not mention.definite and last.places) or are_distinct(last.mention, mention)
            ):
                # "Another one", "the blue one".
                named = replace(mention, classes=last.things)
                other = replace(last, states=set(last.states), places=(), again=False, mention=named)
                return [self._add(other, clause)]
            idle = [chore for chore in self.chores if chore.states and not (chore.places or chore.lamps)]
            several = idle if len(idle) > len(self._focus) and clause.objects else self._focus
            found = several if mention.count is None else self._focus[-1:]
        else:
            found = [chore for chore in self.chores if self._is_same(mention, chore)][-1:]
        if not found:
            return [
                self._add(Chore(mention.classes, mention.count, set(mention.states), mention=mention), clause)
            ]
        found = [self._continued(chore, clause) for chore in found]
        for chore in found:
            chore.states |= mention.states
            if mention.count == 2 or (mention.count is None and Part.SLICE in mention.states):
                chore.count = mention.count or (2 if chore.count == 2 else None)
        return found

    def _is_same(self, mention: Mention, chore: Chore) -> bool:
        in_vessel = bool(set(mention.classes) & {*chore.places, *chore.vessels}) and not mention.states
        same = bool(set(mention.classes) & set(chore.things)) and not are_distinct(chore.mention, mention)
        if same and not (chore.places or chore.lamps):
            return mention.definite or Part.SLICE in mention.states & chore.states
        return mention.definite and (same or in_vessel) and not mention.text.startswith("two")

    def _continued(self, chore: Chore, clause: Clause) -> Chore:
        """A thing that has been put somewhere and is handled again may begin a second chore."""
        if not (chore.places or chore.lamps) or (clause.earlier and clause.verb in TREATMENTS):
            return chore
        if chore.lamps:
            looks = clause.verb in (Part.EXAMINE, Part.TAKE)
            return (
                chore
                if looks
                else self._add(
                    replace(
                        chore, count=1, states=set(chore.states), lamps=(), vessels=(), places=(), again=True
                    ),
                    clause,
                )
            )
        if clause.verb is Part.SLICE or APPLIANCES.get(clause.verb or Part.PUT) in chore.places:
            return chore
        if chore.places[0] in MOVABLE_RECEPTACLES and not chore.vessels and clause.verb not in TREATMENTS:
            chore.vessels, chore.places = chore.places, ()
        elif chore.places[0] in chore.appliances:
            chore.places = ()
        else:
            kept = chore.states & {Part.SLICE}
            return self._add(replace(chore, states=kept, places=(), again=True), clause)
        return chore

    def _add(self, chore: Chore, clause: Clause) -> Chore:
        before = clause.earlier and self._focus
        self.chores.insert(self.chores.index(self._focus[0]) if before else len(self.chores), chore)
        return chore

    def _apply(self, clause: Clause, chore: Chore) -> None:
        verb, phrases = clause.verb, self._without_means(clause, chore)
        if verb is not None and verb in TREATMENTS:
            chore.states |= {Part.SLICE, Part.HEAT} if verb is Part.TOAST else {verb}
            self._treat(verb, chore, phrases)
        elif verb in MOVES or any(phrase.preposition is Part.TO for phrase in phrases):
            self._put(chore, phrases)
            self._located.append(chore)
            discards = verb is Part.DISCARD or (verb is Part.THROW and clause.away)
            if discards and not any(phrase.preposition is Part.TO for phrase in phrases):
                # In "throw out the egg on the table", that is where the egg is now.
                self.ignored += [each.text for each in phrases if "GarbageCan" not in chore.places]
                chore.places = ("GarbageCan",)
        else:
            self.ignored += [phrase.text for phrase in phrases if phrase.mention]
            self._used.update(cls for phrase in phrases if phrase.mention for cls in phrase.mention.classes)
        if verb is Part.SLICE:
            self._cut.append(chore)
        if verb is Part.EXAMINE:
            self._looked_at.append(chore)
        if self._lit and not (chore.places or chore.lamps) and (verb is Part.EXAMINE or verb is Part.TAKE):
            chore.lamps, self._lit = self._lit, ()

    def _without_means(self, clause: Clause, chore: Chore) -> list[Phrase]:
        """Take in the phrases about a lamp, a knife or a vessel's contents, and return those about places."""
        rest: list[Phrase] = []
        filled = False
        for phrase in clause.phrases:
            mention = phrase.mention
            if mention and mention.is_lamp and (clause.verb not in MOVES or phrase.preposition is Part.TO):
                chore.lamps = min(chore.lamps or mention.classes, mention.classes, key=len)
            elif (
                mention
                and not mention.classes
                and mention.states == {Part.SLICE}
                and clause.verb is Part.SLICE
            ):
                continue
            elif phrase.preposition is Part.WITH and mention and not mention.is_fixed:
                if _TOOLS.get(clause.verb, frozenset()).intersection(mention.classes):
                    self.ignored += [phrase.text] if clause.verb is Part.WASH else []
                    continue
                if (rest and phrase is clause.phrases[-1]) or len(self._focus) > 1:
                    raise unplaced(phrase)
                self._fill(chore, phrase, mention)
                filled = True
            elif filled and phrase.preposition is Part.AT and not (mention and mention.classes):
                filled = False
            else:
                rest.append(phrase)
        return rest

    def _fill(self, chore: Chore, phrase: Phrase, contents: Mention) -> None:
        """ "A bowl with a fork in it" is a chore about the fork."""
        if chore.vessels and (not contents.classes or set(contents.classes) & set(chore.things)):
            return
        if chore.things[0] not in MOVABLE_RECEPTACLES or not contents.classes or chore.vessels:
            raise unplaced(phrase)
        chore.vessels, chore.things = chore.things, contents.classes
        chore.states |= contents.states
        chore.count = contents.count if chore.count == 1 else chore.count

    def _treat(self, verb: Part, chore: Chore, phrases: list[Phrase]) -> None:
        appliance = APPLIANCES.get(Part.HEAT if verb is Part.TOAST else verb)
        for phrase in phrases:
            classes = phrase.mention.classes if phrase.mention else ()
            if appliance in classes or not classes:
                continue
            if appliance and (classes[0] in _OTHER_HEATERS | PORTABLE or phrase.preposition is not Part.AT):
                raise NotUnderstoodError(
                    f'Homebody does that in the {name_of(appliance)}: leave out "{phrase.text}"'
                )
            self.ignored.append(phrase.text)
            self._located.append(chore)

    def _put(self, chore: Chore, phrases: list[Phrase]) -> None:
        named = [phrase for phrase in phrases if phrase.mention and phrase.mention.classes]
        if stray := [each for each in named if each.preposition not in (Part.AT, Part.TO)]:
            raise unplaced(stray[0])
        if not named and any(_points_back(phrase) for phrase in phrases):
            chore.places = self._place or self._vessel_at_hand(chore)
        self.ignored += send(chore, named)
        self._place = chore.places or self._place

    def _vessel_at_hand(self, chore: Chore) -> tuple[str, ...]:
        """In "get a bowl and put a fork in it"."""
        idle = [each for each in self.chores if each is not chore and not (each.places or each.lamps)]
        return idle[-1].things if idle else ()

    def _finish(self) -> None:
        needed = self._used | {
            cls
            for chore in self.chores
            for cls in (
                *chore.places,
                *chore.vessels,
                *chore.appliances,
                *(KNIVES if Part.SLICE in chore.states else ()),
            )
        }
        # A knife or a vessel that was only picked up serves another chore.
        self.chores = [
            chore
            for chore in self.chores
            if chore.places or chore.lamps or chore.states or chore.things[0] not in needed - self._used
        ]
        if idle := sorted(self._opened - needed):
            raise NotUnderstoodError(f"No chore here needs the {name_of(idle[0])}: say what to put where")
        if self._lit:
            raise NotUnderstoodError("Homebody only switches on lamps, to look at something that it holds")
        for chore in self.chores:
            if chore in self._looked_at and not chore.lamps:
                raise NotUnderstoodError(
                    f'Homebody looks at the {chore.name} by lamplight: add "under the lamp"'
                )
            if not (chore.places or chore.lamps):
                self._find_a_place(chore)

    def _find_a_place(self, chore: Chore) -> None:
        if chore in self._located:
            if wheres := [text for text in self.ignored if text.startswith(("on ", "under ", "behind "))]:
                raise NotUnderstoodError(f'Homebody cannot leave things "{wheres[-1]}": name another place')
        elif chore.appliances or chore in self._cut:
            chore.places = chore.appliances[:1] or ("CounterTop",)
            fate = "it stays in" if chore.appliances else "a slice goes on"
            self.notes.append(
                f"No place is named for the {chore.name}, so {fate} the {name_of(chore.places[0])}."
            )


def _points_back(phrase: Phrase) -> bool:
    """As do "there", "inside" and "in it"."""
    return phrase.preposition in (Part.AT, Part.TO) and not (phrase.mention and phrase.mention.is_room)
