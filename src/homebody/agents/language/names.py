"""What people call each class of thing."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from homebody.core.classes import in_words

# The first name of a class is the one that Homebody itself uses.
_NAMES = {
    "AlarmClock": "alarm clock, clock, alarm",
    "Apple": "apple",
    "ArmChair": "armchair, arm chair, chair, recliner, easy chair, lounge chair",
    "BaseballBat": "baseball bat, bat, base ball bat",
    "BasketBall": "basketball, basket ball, ball",
    "BathtubBasin": "bathtub, bath tub, tub, bath",
    "Bed": "bed, mattress",
    "Book": "book, novel, notebook, textbook, paperback, cookbook",
    "Boots": "boot, shoe, pair of boots, pair of shoes",
    "Bowl": "bowl, fruit bowl, salad bowl, mixing bowl, cereal bowl, soup bowl",
    "Box": "box, cardboard box, carton",
    "Bread": "bread, loaf, loaf of bread, bread loaf",
    "ButterKnife": "butter knife, butterknife, table knife, dinner knife",
    "CD": "CD, disc, disk, compact disc, compact disk, dvd",
    "Cabinet": "cabinet, cupboard, medicine cabinet",
    "Candle": "candle, candlestick, candle stick",
    "Cart": "cart, trolley",
    "CellPhone": """phone, cell phone, cellphone, mobile, mobile phone, smartphone, smart phone, iphone,
        telephone""",
    "Cloth": """cloth, rag, washcloth, wash cloth, dishcloth, dish cloth, flannel, wash rag, dish rag,
        dishrag, face cloth, facecloth""",
    "CoffeeMachine": "coffee machine, coffee maker, coffeemaker, espresso machine",
    "CoffeeTable": "coffee table",
    "CounterTop": """counter, countertop, counter top, worktop, work top, island, work surface, benchtop,
        vanity""",
    "CreditCard": "credit card, card, bank card, debit card",
    "Cup": "cup, glass, tumbler, drinking glass, wine glass, martini glass, glass cup",
    "Desk": "desk, computer desk, writing desk, work desk",
    "DeskLamp": "desk lamp, table lamp, bedside lamp, reading lamp",
    "DiningTable": "dining table, dinner table, kitchen table, dining room table",
    "DishSponge": "sponge, dish sponge, scourer",
    "Drawer": "drawer",
    "Dresser": "dresser, chest of drawers, bureau, sideboard",
    "Egg": "egg",
    "FloorLamp": "floor lamp, standing lamp, tall lamp, standard lamp",
    "Footstool": "footstool, foot stool, step stool",
    "Fork": "fork",
    "Fridge": "fridge, refrigerator, freezer, icebox",
    "GarbageCan": """bin, garbage can, trash can, trashcan, trash, garbage, rubbish, dustbin, trash bin,
        garbage bin, rubbish bin, waste bin, wastebasket, waste basket, wastepaper basket, recycling,
        recycling bin, recycle bin, trash basket, garbage pail, waste can, trashbin, wastebin""",
    "Glassbottle": "glass bottle, jar",
    "HandTowel": "hand towel, tea towel, dish towel",
    "HandTowelHolder": "hand towel holder, towel ring",
    "Kettle": "kettle, tea kettle, teakettle, teapot, tea pot",
    "KeyChain": "keychain, key chain, key, keyring, key ring, set of keys, bunch of keys, car key",
    "Knife": "knife, kitchen knife, chef knife, chefs knife, steak knife, carving knife, bread knife",
    "Ladle": "ladle, scoop, soup ladle",
    "Laptop": "laptop, notebook computer, macbook, lap top, computer, laptop computer",
    "LaundryHamper": "laundry hamper, hamper, laundry basket, laundry",
    "Lettuce": "lettuce, head of lettuce, lettuce head, cabbage, head of cabbage",
    "Microwave": "microwave, microwave oven",
    "Mug": "mug, coffee mug, coffee cup, teacup, tea cup",
    "Newspaper": "newspaper, news paper, magazine",
    "Ottoman": "ottoman, footrest, foot rest, pouf, pouffe",
    "Pan": "pan, frying pan, fry pan, skillet, wok, frypan",
    "PaperTowelRoll": "paper towel, paper towel roll, roll of paper towels, kitchen roll",
    "Pen": "pen, ballpoint, biro, ink pen",
    "Pencil": "pencil",
    "PepperShaker": "pepper shaker, pepper, pepper grinder, pepper mill, pepper pot",
    "Pillow": "pillow, cushion, throw pillow",
    "Plate": "plate, dish, dinner plate",
    "Plunger": "plunger, toilet plunger",
    "Pot": "pot, saucepan, sauce pan, cooking pot",
    "Potato": "potato, spud, tater",
    "RemoteControl": """remote control, remote, tv remote, television remote, tv remote control, controller,
        remote controller, clicker""",
    "Safe": "safe",
    "SaltShaker": "salt shaker, salt, salt cellar, saltshaker, salt pot, salt grinder",
    "ScrubBrush": "scrub brush, brush, toilet brush, scrubbing brush",
    "Shelf": "shelf, bookshelf, book shelf, bookcase, shelving, shelving unit",
    "SideTable": "side table, end table, nightstand, night stand, night table, bedside table",
    "SinkBasin": "sink, basin, sink basin, washbasin, wash basin",
    "SoapBar": "bar of soap, soap bar, bar soap",
    "SoapBottle": """soap bottle, bottle of soap, soap dispenser, liquid soap, hand soap, bottle of hand soap,
        dish soap, lotion, hand lotion, lotion bottle, bottle of lotion, dispenser""",
    "Sofa": "sofa, sectional, couch, settee, loveseat, love seat",
    "Spatula": "spatula, turner",
    "Spoon": "spoon, teaspoon, tablespoon, soup spoon",
    "SprayBottle": "spray bottle, spray, sprayer, squirt bottle, spray cleaner, cleaning spray",
    "Statue": "statue, figurine, sculpture, statuette, trophy",
    "StoveBurner": "stove, stove burner, burner, stovetop, stove top, hob, cooktop, cooker",
    "TVStand": "TV stand, television stand, entertainment center, tv unit, tv table, media console",
    "TeddyBear": "teddy bear, teddy, stuffed animal",
    "TennisRacket": "tennis racket, racket, racquet, tennis racquet",
    "TissueBox": "tissue box, box of tissues, box of tissue, tissue, kleenex",
    "Toaster": "toaster",
    "Toilet": "toilet, toilet tank, loo, cistern, toilet lid",
    "ToiletPaper": """toilet roll, toilet paper, roll of toilet paper, toilet paper roll, loo roll,
        toilet tissue, tp, bog roll, roll of tp""",
    "ToiletPaperHanger": """toilet paper holder, toilet paper hanger, toilet roll holder,
        toilet paper dispenser, toilet paper roll holder""",
    "Tomato": "tomato",
    "Towel": "towel, bath towel",
    "TowelHolder": "towel holder, towel rack, towel rail, towel bar",
    "Vase": "vase, flower vase",
    "Watch": "watch, wristwatch, wrist watch",
    "WateringCan": "watering can, water can",
    "WineBottle": "wine bottle, wine, bottle of wine, red wine, white wine",
}

# A name that fits several classes, the likeliest first.
_SHARED = {
    "table": "DiningTable CoffeeTable SideTable Desk",
    "lamp": "DeskLamp FloorLamp",
    "light": "DeskLamp FloorLamp",
    "lamplight": "DeskLamp FloorLamp",
    "soap": "SoapBar SoapBottle",
    "bottle": "Glassbottle WineBottle SoapBottle SprayBottle",
    "shaker": "SaltShaker PepperShaker",
    "knife": "Knife ButterKnife",
    "cup": "Cup Mug",
    "towel": "HandTowel Towel",
    "holder": "ToiletPaperHanger HandTowelHolder TowelHolder",
}
_IRREGULAR = {"knife": "knives", "shelf": "shelves", "loaf": "loaves"}


class Name(NamedTuple):
    singular: str
    classes: tuple[str, ...]
    plural: bool


def name_of(cls: str) -> str:
    return _NAMES[cls].partition(",")[0] if cls in _NAMES else in_words(cls)


def plural_of(name: str) -> str:
    head, of, rest = name.partition(" of ")
    *start, last = head.split()
    ending = "es" if last.endswith(("s", "x", "ch", "sh", "ato")) else "s"
    return " ".join([*start, _IRREGULAR.get(last, last + ending)]) + of + rest


@cache
def names() -> Mapping[tuple[str, ...], Name]:
    """Every name, singular and plural, by its lower-case words."""
    meanings: dict[str, tuple[str, ...]] = {
        name.strip().lower(): (cls,) for cls, listed in _NAMES.items() for name in listed.split(",")
    }
    meanings |= {name: tuple(classes.split()) for name, classes in _SHARED.items()}
    return {
        tuple(form.split()): Name(name, classes, plural)
        for name, classes in meanings.items()
        for form, plural in ((plural_of(name), True), (name, False))
    }
