"""What a clause leaves out, because its neighbour says it."""

from collections.abc import Sequence

from homebody.agents.language.requests.chores import TREATMENTS
from homebody.agents.language.requests.clauses import Clause, Mention, NotUnderstoodError
from homebody.agents.language.requests.lexicon import Part


def completed(clauses: Sequence[Clause], is_order: bool) -> list[Clause]:
    """Give each clause the verb or the objects that it shares with its neighbour."""
    done: list[Clause] = []
    for index, clause in enumerate(clauses):
        if clause.verb is None:
            previous = done[-1] if done else None
            directed = any(phrase.preposition is Part.TO for phrase in clause.phrases)
            following = clauses[index + 1] if index + 1 < len(clauses) else None
            if not clause.objects or not (previous or following or is_order or directed):
                raise NotUnderstoodError("That asks for nothing: begin with a verb")
            shares = previous is not None and previous.verb not in (Part.GO, Part.OPEN, Part.SWITCH)
            if (
                following
                and following.verb
                and not any(each.classes for each in following.objects)
                and not (directed or shares)
            ):
                clause.verb = Part.TAKE  # "The mug on the desk, wash it".
            elif previous and shares and clause.objects[0].classes:
                clause.verb, clause.word = previous.verb, previous.word
                clause.phrases = clause.phrases or list(previous.phrases)
            else:
                clause.verb = Part.PUT
        named = any(each.classes and not each.is_fixed for earlier in done for each in earlier.objects)
        if not clause.objects and not named and clause.verb in {*TREATMENTS, Part.TAKE}:
            # "Wash and slice a tomato".
            clause.objects = next((each.objects for each in clauses[index:] if each.objects), [])
            for later in clauses[index + 1 :]:
                if later.objects is clause.objects:
                    later.objects = [Mention("them", count=None)]
        done.append(clause)
    return done
