"""Which classes the noisy mode mixes up: model-labelled by shape and usual place."""

_GROUPS = """
    Apple Tomato Potato Egg
    Bread Lettuce Potato
    BasketBall Lettuce
    ButterKnife Knife Fork Spoon
    Ladle Spatula Spoon
    Pen Pencil
    Cup Mug Bowl
    Bowl Plate Pan
    Pot Pan Kettle
    Kettle WateringCan
    PepperShaker SaltShaker
    Glassbottle WineBottle Vase
    SoapBottle SprayBottle
    Vase Statue Candle
    HousePlant Vase
    DishSponge SoapBar Cloth
    Cloth HandTowel Towel
    PaperTowelRoll ToiletPaper
    Plunger ScrubBrush
    CellPhone RemoteControl CreditCard
    CD CreditCard
    KeyChain Watch
    Book Newspaper Laptop
    AlarmClock TissueBox Box
    BaseballBat TennisRacket
    Pillow TeddyBear Boots
    ArmChair Sofa Chair
    Bed Sofa
    Footstool Ottoman
    CoffeeTable DiningTable SideTable Desk
    CounterTop DiningTable
    Dresser TVStand SideTable
    Cart Shelf SideTable
    Cabinet Drawer
    Cabinet Fridge
    Microwave Safe
    CoffeeMachine Toaster Microwave
    GarbageCan LaundryHamper
    Sink Bathtub Toilet
    SinkBasin BathtubBasin
    DeskLamp FloorLamp
    Faucet HandTowelHolder
    HandTowelHolder TowelHolder ToiletPaperHanger
    LightSwitch StoveKnob
    StoveBurner Pan
    Painting Poster Television Mirror
    Blinds Curtains Window
    ShowerDoor ShowerGlass Mirror
"""


def lookalikes() -> dict[str, tuple[str, ...]]:
    """For each class but the sliced ones, the other classes that share a line with it."""
    others: dict[str, set[str]] = {}
    for line in _GROUPS.splitlines():
        for name in line.split():
            others.setdefault(name, set()).update(line.split())
    return {name: tuple(sorted(group - {name})) for name, group in others.items()}
