"""Object classes under ALFRED's names, and what can be done with each."""

import re


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


PORTABLE = _names("""
    AlarmClock Apple BaseballBat BasketBall Book Boots Bowl Box Bread ButterKnife CD Candle CellPhone
    Cloth CreditCard Cup DishSponge Egg Footstool Fork Glassbottle HandTowel Kettle KeyChain Knife Ladle
    Laptop Lettuce Mug Newspaper Pan PaperTowelRoll Pen Pencil PepperShaker Pillow Plate Plunger Pot
    Potato RemoteControl SaltShaker ScrubBrush SoapBar SoapBottle Spatula Spoon SprayBottle Statue
    TeddyBear TennisRacket TissueBox ToiletPaper Tomato Towel Vase Watch WateringCan WineBottle
""")
FIXED = _names("""
    ArmChair Bathtub BathtubBasin Bed Blinds Cabinet Cart Chair CoffeeMachine CoffeeTable CounterTop
    Curtains Desk DeskLamp DiningTable Drawer Dresser Faucet FloorLamp Fridge GarbageCan HandTowelHolder
    HousePlant LaundryHamper LightSwitch Microwave Mirror Ottoman Painting Poster Safe Shelf ShowerDoor
    ShowerGlass SideTable Sink SinkBasin Sofa StoveBurner StoveKnob TVStand Television Toaster Toilet
    ToiletPaperHanger TowelHolder Window
""")
PIECES_OF = {
    "Apple": "AppleSliced",
    "Bread": "BreadSliced",
    "Egg": "EggCracked",
    "Lettuce": "LettuceSliced",
    "Potato": "PotatoSliced",
    "Tomato": "TomatoSliced",
}
WHOLE_OF = {piece: whole for whole, piece in PIECES_OF.items()}
PICKUPABLE = PORTABLE | frozenset(WHOLE_OF)

CLASSES = tuple(sorted(PICKUPABLE | FIXED))
CLASS_INDEX = {name: index for index, name in enumerate(CLASSES)}

RECEPTACLES = _names("""
    ArmChair BathtubBasin Bed Bowl Box Cabinet Cart CoffeeMachine CoffeeTable CounterTop Cup Desk
    DiningTable Drawer Dresser Fridge GarbageCan HandTowelHolder LaundryHamper Microwave Mug Ottoman Pan
    Plate Pot Safe Shelf SideTable SinkBasin Sofa StoveBurner TVStand Toaster Toilet ToiletPaperHanger
    TowelHolder
""")
MOVABLE_RECEPTACLES = RECEPTACLES & PORTABLE
CONTAINERS = _names("Cabinet Drawer Fridge Microwave Safe")
"""Receptacles that start closed and hide what they hold."""
OPENABLE = CONTAINERS | _names("Box Laptop")
LAMPS = _names("DeskLamp FloorLamp")
TOGGLEABLE = LAMPS | _names("""
    Candle CellPhone CoffeeMachine Faucet Laptop LightSwitch Microwave StoveKnob Television Toaster
""")
KNIVES = _names("ButterKnife Knife")
INTERACTIVE = PICKUPABLE | RECEPTACLES | OPENABLE | TOGGLEABLE
"""The classes that a mask can select."""


def in_words(cls: str) -> str:
    """TVStand is "tv stand", and BreadSliced "bread slice"."""
    return re.sub("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", cls.replace("Sliced", "Slice")).lower()
