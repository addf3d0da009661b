"""Everyday names for the classes. No name could also mean another class."""

from random import Random

from homebody.core.classes import in_words

_SYNONYMS = {
    "AlarmClock": "alarm clock, clock",
    "ArmChair": "armchair, arm chair, easy chair",
    "BaseballBat": "baseball bat, bat",
    "BasketBall": "basketball, ball",
    "BathtubBasin": "bathtub, tub, bath",
    "Boots": "pair of boots",
    "Box": "box, cardboard box",
    "Bread": "loaf of bread, loaf",
    "Cabinet": "cabinet, cupboard",
    "Cart": "cart, trolley",
    "CD": "CD, disc",
    "CellPhone": "cell phone, phone, mobile phone",
    "Cloth": "cloth, rag, washcloth",
    "CoffeeMachine": "coffee machine, coffee maker",
    "CounterTop": "counter, countertop",
    "CreditCard": "credit card, card",
    "DeskLamp": "desk lamp, table lamp",
    "DiningTable": "dining table, dinner table",
    "DishSponge": "sponge, dish sponge",
    "FloorLamp": "floor lamp, standing lamp, tall lamp",
    "Fridge": "fridge, refrigerator",
    "GarbageCan": "garbage can, trash can, bin, waste basket",
    "Glassbottle": "glass bottle",
    "HandTowelHolder": "hand towel holder, towel ring",
    "HousePlant": "plant, house plant, potted plant",
    "KeyChain": "keychain, set of keys, key ring",
    "Knife": "knife, kitchen knife, sharp knife",
    "Laptop": "laptop, laptop computer",
    "LaundryHamper": "laundry hamper, hamper, laundry basket",
    "Lettuce": "head of lettuce, lettuce",
    "Mug": "mug, coffee mug",
    "Pan": "pan, frying pan, skillet",
    "PaperTowelRoll": "roll of paper towels, paper towel roll",
    "Pot": "pot, cooking pot",
    "RemoteControl": "remote, remote control, TV remote",
    "SideTable": "side table, end table, small table",
    "SinkBasin": "sink",
    "SoapBar": "bar of soap, soap bar",
    "SoapBottle": "soap bottle, bottle of soap, soap dispenser",
    "Sofa": "sofa, couch",
    "Statue": "statue, figurine, sculpture",
    "StoveBurner": "stove, burner",
    "Television": "television, TV",
    "TennisRacket": "tennis racket, racket",
    "TissueBox": "tissue box, box of tissues",
    "ToiletPaper": "roll of toilet paper, toilet paper roll, toilet roll",
    "ToiletPaperHanger": "toilet paper holder, toilet paper hanger",
    "TowelHolder": "towel rack, towel rail",
    "TVStand": "TV stand",
    "Watch": "watch, wristwatch",
    "WineBottle": "wine bottle, bottle of wine",
}
_HOLLOW = """
    BathtubBasin Bowl Box Cabinet CoffeeMachine Cup Drawer Fridge GarbageCan LaundryHamper Microwave Mug Pan
    Pot Safe SinkBasin Toaster
"""
_IRREGULAR = {"knife": "knives", "loaf": "loaves", "shelf": "shelves", "lettuce": "heads of lettuce"}


def names_of(cls: str) -> list[str]:
    return _SYNONYMS.get(cls, in_words(cls)).split(", ")


def draw_slice_name(rng: Random, whole: str) -> str:
    if whole == "Egg":
        return "cracked egg"
    return rng.choice(("slice of {}", "{} slice", "slice of {}", "piece of sliced {}")).format(whole.lower())


def preposition(receptacle: str) -> str:
    return "in" if receptacle in _HOLLOW.split() else "on"


def indefinite(phrase: str) -> str:
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"


def plural(name: str) -> str:
    head, of, rest = name.partition(" of ")
    *words, noun = head.split()
    noun = _IRREGULAR.get(noun, noun + ("es" if noun.endswith(("ato", "x", "ch", "sh")) else "s"))
    return " ".join([*words, noun]) + of + rest
