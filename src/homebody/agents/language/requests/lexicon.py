"""Every word and phrase that a request may hold, with its part in the sentence."""

from collections.abc import Mapping
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from homebody.agents.language.names import Name, names


class Part(Enum):
    PUT = auto()
    THROW = auto()
    DISCARD = auto()
    TAKE = auto()
    WASH = auto()
    HEAT = auto()
    CHILL = auto()
    SLICE = auto()
    TOAST = auto()
    EXAMINE = auto()
    SWITCH = auto()
    OPEN = auto()
    GO = auto()
    USE = auto()

    WASHED = auto()
    HEATED = auto()
    CHILLED = auto()
    SLICED = auto()
    PIECE = auto()
    PIECES = auto()
    THING = auto()
    LOOKS = auto()
    ROOM = auto()
    A = auto()
    THE = auto()
    TWO = auto()
    MANY = auto()
    IT = auto()
    THEM = auto()
    ONE = auto()

    AT = auto()
    TO = auto()
    FROM = auto()
    NEAR = auto()
    SIDE = auto()
    WITH = auto()
    OF = auto()
    THERE = auto()
    AWAY = auto()

    AND = auto()
    THEN = auto()
    AFTER = auto()
    BEFORE = auto()
    FIRST = auto()
    BECAUSE = auto()
    PLEASE = auto()
    FILLER = auto()
    NEGATION = auto()
    CONDITION = auto()
    UNKNOWN = auto()


VERBS = frozenset(part for part in Part if part.value <= Part.USE.value)

# A verb is listed by its stem, and also read with -ing on its first word.
_PHRASES = {
    Part.PUT: """put, place, set, move, bring, carry, leave, drop, lay, stick, store, stash, stow, pop,
        return, transfer, relocate, deliver, deposit, shift, hang, stack, load, add, serve, plop, plonk, dump,
        shove, tuck, slide, slip, insert, rest, position, park, bung, keep, lock, hide, arrange, transport,
        stand, sit, throw in, want, need, id like, i would like, id love, i would love, make, prepare, tidy,
        send, pack, sort, moved, placed, brought, returned, stored, taken, carried, replace, cram, stuff,
        whack, sling, fling, situate, haul, lug, push, file, perch, prop, toss in, can i have, can i get,
        could i have, could i get, may i have, can we have, can we get, lets have""",
    Part.THROW: "throw, toss, chuck, thrown, tossed",
    Part.DISCARD: "discard, dispose of, get rid of, bin, trash, recycle, ditch",
    Part.TAKE: """take, pick, pick up, pickup, grab, get, fetch, find, hold, lift, collect, gather, retrieve,
        remove, pull, locate, look for, search for, scoop up, i left, ive left, i dropped, youll find,
        you will find, snatch, obtain, acquire, fish, snag, there is, theres, there are""",
    Part.WASH: """wash, rinse, clean, scrub, wet, rinse off, wash off, clean off, rinse out, wash out,
        clean out, soak, dampen, cleanse""",
    Part.HEAT: "heat, warm, microwave, nuke, zap, cook, reheat, bake",
    Part.CHILL: "chill, cool, refrigerate, freeze, cool off",
    Part.SLICE: "slice, cut, chop, dice, carve, crack, halve, mince, shred",
    Part.TOAST: "toast",
    Part.EXAMINE: """examine, inspect, look at, look over, view, read, study, check, check out, see, observe,
        admire, peek at, illuminate, show""",
    Part.SWITCH: "turn, switch, flip, flick, light, start, run",
    Part.OPEN: "open, close, shut",
    Part.GO: "go to, walk to, head to, go over to, walk over to, head over to",
    Part.USE: "use",
    Part.WASHED: "damp, washed, rinsed, clean, cleaned, scrubbed, wet, spotless",
    Part.HEATED: """heated, hot, warm, warmed, microwaved, nuked, cooked, reheated, baked, toasted, zapped,
        steaming""",
    Part.CHILLED: "chilled, cold, cool, cooled, refrigerated, frozen, ice cold, icy",
    Part.SLICED: "sliced, cut, chopped, diced, cracked",
    Part.PIECE: "slice, piece, wedge, chunk",
    Part.PIECES: "slices, pieces, wedges, chunks",
    Part.LOOKS: """red, green, blue, yellow, white, black, brown, grey, gray, pink, purple, orange, gold,
        golden, silver, beige, tan, dark, clear, big, large, small, little, tiny, tall, short, long, round,
        square, wooden, wood, metal, plastic, steel, ceramic, leather, marble, old, new, dirty, used, empty,
        fresh, ripe, raw, sharp, shiny, soft, heavy, whole, spare, favourite, favorite, nearest, closest, top,
        bottom, upper, lower, middle, left, right, other, rotten, stale, mouldy, moldy, broken, lit,
        decorative, striped, filthy, greasy, sticky, leftover, fancy, antique, colourful, colorful, fluffy,
        flat, thin, thick, huge, low, high, front, main, second, cardboard, copper, brass, china, porcelain,
        wicker, stainless, oval, rectangular, cream, teal, juicy, full, nearby, last, extra, unopened,
        expired, violet, pale, smaller, smallest, larger, largest, bigger, biggest""",
    Part.ROOM: """kitchen, bathroom, bedroom, living room, dining room, lounge, room, office, corner, window,
        door, wall, tv, television, mirror, floor, ground, rug, carpet, plant, house plant, houseplant,
        potted plant""",
    Part.A: "a, an, some, any, 1, a single, another, one of the, one of my, one of those, one of these",
    Part.THE: "the, my, our, your, his, her, their, that, this, those, these, the same",
    Part.TWO: """two, 2, both, a pair of, pair of, a couple, a couple of, couple of, both of the, both the,
        both of my, both my, two of the, two of my""",
    Part.MANY: """all, every, each, everything, several, a few, many, three, four, five, six, seven, eight,
        nine, ten, dozen, half, zero""",
    Part.IT: "it, him, that, this, the whole thing, the lot",
    Part.THEM: "them, em, both, them both, both of them, those, these",
    Part.ONE: "one",
    Part.AT: "in, in side, on, inside, inside of, on top of, upon, atop, at, within, over on",
    Part.TO: "to, into, onto, in to, on to, over to, up to, up into",
    Part.FROM: """from, off, off of, out of, from inside, from on, from in, out from, that is on, that is in,
        thats on, thats in, which is on, which is in, is on, is in, are on, are in, that are on, that are in,
        sitting on, sitting in, i left on, i left in, left on, left in, lying on, lying in""",
    Part.NEAR: """by, near, next to, beside, besides, under, underneath, beneath, below, above, behind,
        in front of, left of, right of, to the left of, to the right of, on the left of, on the right of,
        close to, across from, opposite, against, alongside, namely, thats by, thats near, thats next to,
        thats beside, thats close to""",
    Part.WITH: """with, using, containing, that has, which has, that contains, that holds, along with,
        together with""",
    Part.OF: "of",
    Part.THERE: "there, in there, on there, on top",
    Part.AWAY: "away, out",
    Part.AND: "and, n, plus, followed by, as well as, ,",
    Part.THEN: """then, ., next, after that, afterwards, afterward, finally, lastly, also, but, and then,
        while, whilst, when done, when youre done, when you are done, once done, once youre done,
        once you are done, when its done, once its done, when it is done, once it is done, once thats done,
        when thats done, while youre at it, after which, in order to""",
    Part.AFTER: """after, after you, once you, after youve, once youve, when youve, after you have,
        once you have""",
    Part.BEFORE: "before, before you",
    Part.FIRST: "first, beforehand, first of all",
    Part.BECAUSE: """because, cause, cuz, since, so that, before someone, before it, so i, so we, so it,
        so they, im, i am""",
    Part.PLEASE: """please, pls, plz, pretty please, kindly, thanks, thank you, thx, ty, cheers, thanks a lot,
        thank you very much, thanks so much, thank you so much, many thanks, goes, belongs, should go,
        should be, needs to go, need to go, has to go, can go, must go, belong, needs to be, need to be,
        has to be, must be, needs, make sure, make sure that, ensure, ends up, end up, thank u, ta,
        much appreciated, thanks in advance, could use, ought to go, ought to be""",
    Part.FILLER: """hey, hi, hello, yo, ok, okay, oh, um, uh, well, so, alright, good morning, good evening,
        robot, homebody, buddy, mate, dear, now, right now, right away, just, quickly, quick, real quick,
        carefully, gently, neatly, nicely, thoroughly, properly, freshly, nice, nice and, very, really,
        piping, asap, too, as well, again, back, up, down, over, go, go ahead and, go and, come and, try to,
        try and, can you, could you, would you, will you, can u, could u, would u, will ya, would ya, you, u,
        do you think, you could, you can, you should, you need to, possibly, maybe, would you mind,
        do you mind, mind, if you can, if you could, if you would, if you dont mind, if you wouldnt mind,
        if possible, if you please, why dont you, dont forget to, do not forget to, remember to, make sure to,
        make sure you, be sure to, i want you to, i need you to, id like you to, i would like you to,
        i want to, i need to, id like to, i would like to, lets, time to, its time to, help me, help me to,
        me, us, for me, for us, for later, for now, for a bit, for a while, a bit, do me a favor,
        do me a favour, be a dear, be so kind as to, it would be great, id appreciate it, i was wondering,
        when you get a chance, when you have a moment, when you have a minute, when you can, be able to,
        for dinner, for lunch, for breakfast, closely, close look, where it belongs, somewhere, together,
        hey there, start by, begin by, where it was, where it goes, through, two things, one more thing,
        another thing, quick favor, quick favour, a favor, a favour, by the way, btw, id say, yes, yeah,
        hi there, hello there, slowly, softly, briefly, slightly, lightly, safely, straight, directly,
        immediately, completely, fully, thinly, finely, simply, real, in half, in two, sorry, excuse me,
        if you have time, if thats ok, if thats okay, if its ok, could ya, can ya, wouldnt you,
        would it be possible to, is it possible to, are you able to, how about, how about you, i wonder if,
        i was hoping, id be grateful, your job is to, your task is to, all the way, a little bit,
        for safekeeping, out of the way, today, bot, when you get a sec, when you have a sec,
        when you have time, when you get the chance, hurry, hurry up and, be a pal, be a good robot, lol,
        alexa, morning, for supper, for a snack, for the night, my friend""",
    Part.NEGATION: """not, dont, never, no, nor, neither, without, except, stop, avoid, instead, cant, cannot,
        wont, shouldnt, mustnt, didnt, doesnt, isnt, nothing, none, cancel, nevermind, rather, refrain""",
    Part.CONDITION: "if, unless, or, either, whether, until, when, whenever, tomorrow, tonight, later",
}
_SAME_AS = {"i want": "want", "i need": "need", "we need": "need", "we want": "want"}
_DOUBLING = "bin chop cram cut drop flip get grab lug plop pop prop put run scrub set shut sit slip wet zap"


class Word(NamedTuple):
    text: str
    parts: frozenset[Part]
    """Several where only its place in the sentence can tell, as with "microwave" or "clean"."""
    name: Name | None = None


def _gerund(phrase: str) -> str:
    stem, *rest = phrase.split()
    stem = stem + stem[-1] if stem in _DOUBLING.split() else stem if stem == "see" else stem.removesuffix("e")
    return " ".join([stem + "ing", *rest])


@cache
def lexicon() -> Mapping[tuple[str, ...], Word]:
    parts: dict[str, set[Part]] = {" ".join(words): {Part.THING} for words in names()}
    for part, listed in _PHRASES.items():
        for phrase in (each.strip() or "," for each in listed.split(",")):
            inflects = part in VERBS and not phrase.startswith(
                ("i ", "id ", "can ", "could ", "may ", "lets ", "there", "use")
            )
            for form in (phrase, _gerund(phrase)) if inflects else (phrase,):
                parts.setdefault(form, set()).add(part)
    parts |= {phrase: parts[other] for phrase, other in _SAME_AS.items()}
    return {
        (words := tuple(text.split())): Word(text, frozenset(found), names().get(words))
        for text, found in parts.items()
    }


@cache
def vocabulary() -> frozenset[str]:
    """The single words of all the phrases."""
    return frozenset(word for phrase in lexicon() for word in phrase)
