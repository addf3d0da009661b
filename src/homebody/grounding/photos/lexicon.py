"""The English that a description's reader knows. Any other word is left to the backbones."""


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(phrase.strip() for phrase in text.split(","))


def _words(text: str) -> frozenset[str]:
    return frozenset(_phrases(text))


def _hours(*hours: int) -> str:
    return ", ".join(
        pattern.format(hour)
        for hour in hours
        for pattern in ("{} oclock", "{} o clock", "{} clock", "{} 00", "{} pm", "{} am")
    )


PLACES = {
    "left": _phrases(f"left, leftmost, lefthand, left hand side, left side of, west, {_hours(9)}"),
    "right": _phrases(f"right, rightmost, righthand, right hand side, right side of, rt, east, {_hours(3)}"),
    "top": _phrases(f"top, upper, topmost, uppermost, highest, higher, high, up high, north, {_hours(12)}"),
    "bottom": _phrases(f"bottom, lower, lowest, bottommost, low, down low, btm, south, {_hours(6)}"),
    "top left": _phrases(f"northwest, {_hours(10, 11)}"),
    "top right": _phrases(f"northeast, {_hours(1, 2)}"),
    "bottom left": _phrases(f"southwest, {_hours(7, 8)}"),
    "bottom right": _phrases(f"southeast, {_hours(4, 5)}"),
    "middle": _phrases("middle, center, centre, central, mid, centered, centred, inner, centermost"),
    "front": _phrases(
        "front, foreground, frontmost, foremost, forefront, fore, close up, closeup, up close, in focus"
    ),
    "back": _phrases(
        "back, background, rear, distant, distance, backmost, far away, blurry, blurred, out of focus"
    ),
    "far": _phrases("far, farthest, furthest, farther, further"),
    "big": _phrases("big, bigger, biggest, large, larger, largest, huge, giant, adult, mama, momma, wider"),
    "small": _phrases("small, smaller, smallest, little, littlest, tiny, tiniest, baby, mini, sliver"),
    "tall": _phrases("tall, taller, tallest"),
    "short": _phrases("short, shorter, shortest"),
    "partial": _phrases(
        "partial, partially, partly, half, cut off, cutoff, cropped, barely, part of, portion of, hidden, "
        "obscured, blocked, out of frame, out of the frame, off screen, cant see, least visible, not fully"
    ),
    "whole": _phrases("whole, full, fully, entire, main, complete, completely, most visible, prominent"),
    "edge": _phrases("edge, corner, end, outer, outermost"),
    "first": _phrases("first, 1st"),
    "second": _phrases("second, 2nd, sec, next to last, two from, 2 from"),
    "third": _phrases("third, 3rd, three from, 3 from"),
    "fourth": _phrases("fourth, 4th, forth"),
    "last": _phrases("last"),
}
"""Where a thing is or how large, by sense. A sense of two words is read as both."""
RARE_PLACES = {
    "left": _phrases("l"),
    "right": _phrases("r"),
    "front": _phrases("lead, leading, in the lead"),
    "partial": _phrases("less of, bit of, least of"),
    "whole": _phrases("all of, more of, most of"),
}
"""Read like those, but left out of generated sentences."""
OPPOSITES = {
    sense: other
    for pair in (
        ("left", "right"),
        ("top", "bottom"),
        ("front", "back"),
        ("big", "small"),
        ("tall", "short"),
        ("partial", "whole"),
        ("middle", "edge"),
    )
    for sense, other in (pair, pair[::-1])
}
PLACES_SEEN = _words("baby, adult, half, blurry, blurred, full, whole")
"""Place words that also say what the thing looks like."""

RELATIONS = {
    "by": _phrases(
        "by, next to, beside, besides, near, nearest, nearest to, closest, closest to, closer, closer to, "
        "close, close to, nearer, nearer to, near to, touching, against, alongside, adjacent to, "
        "right next to, right by, right beside, toward, towards"
    ),
    "away": _phrases("away from, far from, farthest from, furthest from, farther from, further from"),
    "left of": _phrases("left of, left from, left to"),
    "right of": _phrases("right of, right from, right to"),
    "above": _phrases("above, over, right above, higher than"),
    "below": _phrases("below, under, beneath, underneath, right under, right below, lower than"),
    "behind": _phrases("behind, in back of, right behind, beyond, hidden by, blocked by, hidden behind"),
    "before": _phrases("in front of, infront of, infront, front of, right in front of, ahead of"),
    "between": _phrases("between, in between, inbetween"),
    "without": _phrases(
        "without, no, not, with no, with o, not wearing, not holding, not with, not in, not on, not at"
    ),
    "on": _phrases("on, on top of, atop, upon, onto, riding, at"),
    "with": _phrases("with, in, inside, holding, wearing, carrying, has, having, containing, full of"),
}
"""How a thing stands to another, the landmark."""
LOOSE = ("on", "with")
"""Relations whose landmark is seen in the thing's own box, and whose words also lead to places."""
WITHOUT_LANDMARK = {
    "by": "front",
    "away": "back",
    "left of": "left",
    "right of": "right",
    "above": "top",
    "below": "bottom",
    "behind": "back",
    "before": "front",
    "between": "middle",
}
"""What is left of "closest", "left of the picture" or "behind the others"."""

POSES = (
    *_phrases("back to, back turned, back of, half eaten, tank top, top hat, upside down, right side up"),
    *(
        f"{verb} {way}{side}"
        for verb in ("facing", "looking", "pointing", "turned", "leaning", "faces", "pointed", "tilted")
        for way in ("", "to ", "to the ")
        for side in _phrases(
            "left, right, front, back, camera, the camera, us, at us, at camera, at the camera"
        )
    ),
    *(
        f"{side} {limb}"
        for side in ("left", "right")
        for limb in ("handed", "arm", "leg", "foot", "ear", "eye")
    ),
    *(
        f"{length} {part}"
        for length in ("short", "long")
        for part in ("hair", "sleeves", "sleeve", "sleeved")
    ),
)
"""Phrases with a place word in them that say how a thing looks, and not where it is."""

ARTICLES = _words("the, a, an, my, your, that, this, those, these, his, her, its, their, our")
VIEWS = _words("picture, pic, photo, image, screen, frame")
VIEWERS = _words("us, me, you, viewer, photographer, to camera, to the camera, from camera, from the camera")
_IDLE = _words(
    "is, are, was, be, it, which, who, whose, where, what, thats, there, here, very, most, more, just, "
    "all, way, directly, immediately, slightly, almost, only, mostly, please, can, could, would, we, i, "
    "see, seen, shown, showing, visible, view, bring, fetch, find, get, grab, pick, pick up, take, show, "
    "give, hand me, want, need, click, located, side, row, area, position, part, one, ones, thing, "
    "object, item, other, others, another, two, three, shot, lol, sorry, ok, yes"
)
ORDERS = _words("put, place, move, carry, pass, hand, lift, point, select, choose, locate, wash, throw")
"""Verbs at the start of a sentence, before an article or "me". Elsewhere they may name a thing."""
FILLERS = ARTICLES | VIEWS | VIEWERS | _IDLE
JOINTS = _words("of, and, to, from, for, but, than")

COLOURS = _words(
    "red, orange, yellow, green, blue, purple, pink, brown, black, white, gray, grey, silver, gold, tan, "
    "beige, maroon, teal, navy, dark, light, striped, plaid, checkered, blond, blonde"
)
TRAITS = _words(
    "darker, darkest, lighter, lightest, bright, brighter, brightest, pale, colored, coloured, color, "
    "empty, open, closed, clear, shiny, plain, round, square, long, longer, longest, thin, thick, fat, old, "
    "older, young, younger, new, clean, dirty, wooden, metal, plastic, bald, alone, up, down, out, off, "
    "away, colour, eaten, bitten, broken, cut, spotted, sliced, number"
)
"""Words that name no thing. So are most that end in -ing and -ed."""
NOUNS_LIKE_VERBS = _words(
    "building, ceiling, painting, drawing, icing, frosting, topping, railing, clothing, string, spring, "
    "bedding, pudding, dumpling, dressing, filling, stuffing, duckling, earring, swing, seaweed, moped"
)
ANYONE = _words("person, people, human, player, someone, skier, surfer, rider, kid, child, spectator")
PEOPLE = ANYONE | _words(
    "man, men, guy, dude, gentleman, male, boy, woman, women, lady, girl, gal, female, toddler, "
    "bride, groom, batter, catcher, umpire, ump, chef, officer, soldier, mom, dad, grandma, grandpa"
)
GARMENTS = _words(
    "shirt, tshirt, jacket, coat, sweater, hoodie, dress, suit, vest, jersey, pants, jeans, shorts, skirt, "
    "hat, cap, helmet, glasses, sunglasses, hair, beard, apron, uniform, scarf, blouse, sweatshirt, top"
)
PARTS = _words("head, butt, face, tail, neck, body, leg, legs, rump, nose, ear, ears, arm, hand, shoulder")
LIMBS = PARTS | _words("arms, hands, foot, feet, wing, wings, mouth, eye, eyes, trunk, tongue, paw, paws")
PORTIONS = _words("slice, slices, piece, pieces, chunk, bunch, pile, stack, section, stuff")
KINDS = _phrases(
    "person, cat, dog, bird, horse, cow, sheep, elephant, bear, zebra, giraffe, duck, fish, teddy bear, toy, "
    "doll, ball, kite, skateboard, surfboard, racket, bicycle, motorcycle, car, truck, bus, train, boat, "
    "airplane, bench, sign, umbrella, suitcase, backpack, bag, box, basket, shoe, book, clock, vase, plant, "
    "flower, lamp, candle, pillow, towel, chair, couch, bed, toilet, sink, oven, microwave, refrigerator, "
    "kettle, pot, pan, bottle, jar, glass, cup, mug, bowl, plate, knife, fork, spoon, scissors, toothbrush, "
    "monitor, tv, laptop, keyboard, phone, remote, apple, orange, banana, tomato, carrot, broccoli, bread, "
    "sandwich, hot dog, pizza, cake, donut, meat, salad"
)
"""Common things. A sentence that names nothing is taken to mean the one of these that stands out."""
