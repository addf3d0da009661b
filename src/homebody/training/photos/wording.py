"""A speaker's meaning in words, from the terse "left dog" to a whole request."""

from collections.abc import Sequence
from random import Random

from homebody.grounding.photos import lexicon
from homebody.training.photos.scenes import Scene
from homebody.training.photos.speaker import Meaning

NAMES = ("mug", "dog", "chair", "bottle", "teddy bear", "wine decanter")
COLOURS = ("red", "blue", "green", "yellow", "white", "black")
_SUBTLE_BEFORE = ("darker", "sleeping", "chocolate", "empty", "old")
_SUBTLE_AFTER = ("looking down", "facing left", "eating", "sitting", "turned away", "standing up straight")
_SIDES = ("left", "right", "top", "bottom", "middle", "front", "back")


def wording(
    meaning: Meaning, scene: Scene, random: Random, names: Sequence[str] = NAMES, plain: bool = False
) -> str:
    """`names` are those of the scene's kinds, and one more. With `plain`, a look is always its colour."""
    before, after = [], []
    someone = meaning.named and not plain and random.random() < 0.2
    if meaning.look >= 0 and not (someone and not meaning.subtle and random.random() < 0.4):
        colour = COLOURS[meaning.look]
        if plain or (not meaning.subtle and random.random() < 0.8):
            before.append(colour)
        elif not meaning.subtle:
            after.append(random.choice((f"in {colour}", colour, f"{colour} top", f"{colour} striped")))
        elif random.random() < 0.5:
            before.append(random.choice(_SUBTLE_BEFORE))
        else:
            after.append(random.choice(_SUBTLE_AFTER))
    name = names[meaning.kind] if meaning.named else random.choice(("", "one"))
    if someone:  # Then the word itself may be what tells the looks apart.
        name = random.choice(("man", "woman"))
    phrase = [*before, name, *after]
    if meaning.relation:
        landmark = names[scene.kinds[meaning.landmark]]
        colour = COLOURS[scene.looks[meaning.landmark]] * meaning.landmark_look
        phrase += [_usual(lexicon.RELATIONS[meaning.relation], random), "the", colour, landmark]
        if random.random() < 0.1 and not plain:
            phrase.insert(-4, "standing")
        if not name:
            phrase.insert(len(before), "one")
    if meaning.place:
        phrase = _placed(phrase, meaning.place.split(), random)
    opening = random.choices(("", "the", "bring me the"), (6, 3, 1))[0]
    return " ".join(" ".join([opening, *phrase]).split())


def _usual(phrases: Sequence[str], random: Random) -> str:
    return phrases[0] if random.random() < 0.7 else random.choice(phrases)


def _placed(phrase: list[str], senses: list[str], random: Random) -> list[str]:
    words = [_usual(lexicon.PLACES[sense], random) for sense in senses]
    if senses[0] in ("first", "second", "third", "fourth", "last") and senses[-1] in _SIDES:
        return random.choice(
            ([words[0], *phrase, "from the", words[1]], [*phrase, words[0], "from", words[1]])
        )
    if senses[-1] in ("left", "right", "back") and random.random() < 0.15:
        words[-1] = f"far {words[-1]}"
    elif len(senses) == 2 and senses[0] in ("top", "bottom") and random.random() < 0.2:
        words[-1] += " corner"
    if random.random() < 0.2:
        words.reverse()
    cut = random.choice((0, len(words), random.randint(0, len(words))))
    lead = random.choice(("on the", "in the", "")) if cut < len(words) else ""
    return [*words[:cut], *phrase, lead, *words[cut:]]
