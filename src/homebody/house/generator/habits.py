"""Which portable things each kind of room holds, and where people keep them."""

from homebody.core.rooms import RoomKind

_BELONGINGS = {
    RoomKind.KITCHEN: """
        Apple:10 Bowl:10 Bread:10 ButterKnife:10 Cup:10 DishSponge:10 Egg:10 Fork:10 Knife:10 Lettuce:10
        Mug:10 Pan:10 PepperShaker:10 Plate:10 Pot:10 Potato:10 SaltShaker:10 SoapBottle:10 Spatula:10
        Spoon:10 Tomato:10 Kettle:5 Ladle:4 PaperTowelRoll:4 WineBottle:4 Glassbottle:3 Vase:2 Book:1
        CellPhone:1 CreditCard:1 Pen:1 Pencil:1 SprayBottle:1 Statue:1
    """,
    RoomKind.LIVING_ROOM: """
        Box:10 CreditCard:10 KeyChain:10 Laptop:10 Pillow:10 RemoteControl:10 Statue:10 Newspaper:7 Vase:7
        Watch:6 WateringCan:4 Book:4 Plate:4 TissueBox:4 CellPhone:3 Bowl:3 Boots:2 Candle:2 Pen:2 Pencil:2
    """,
    RoomKind.BEDROOM: """
        AlarmClock:10 Book:10 CD:10 CellPhone:10 CreditCard:10 KeyChain:10 Laptop:10 Pen:10 Pencil:10
        Pillow:10 Mug:6 Bowl:5 BaseballBat:4 BasketBall:4 Box:4 TeddyBear:4 TennisRacket:4 Cloth:2 Statue:2
        TissueBox:2 Boots:1 Footstool:1 RemoteControl:1 Vase:1 Watch:1
    """,
    RoomKind.BATHROOM: """
        Candle:10 Cloth:10 HandTowel:10 Plunger:10 ScrubBrush:10 SoapBar:10 SoapBottle:10 SprayBottle:10
        ToiletPaper:10 Towel:10 TissueBox:4 DishSponge:3 PaperTowelRoll:2 Footstool:1
    """,
}

FLOOR = "Floor"
WORKTOPS = "CounterTop", "DiningTable", "SideTable"
TABLES = (*WORKTOPS, "CoffeeTable", "Desk", "Dresser")
_SEATS = "ArmChair", "Ottoman", "Sofa"
_WASHROOM = "Cabinet", "Cart", "CounterTop", "Shelf", "SideTable", "Toilet"
_KEPT = {
    "Apple Egg Lettuce Potato Tomato": (*WORKTOPS, "Fridge", "GarbageCan", "Microwave", "SinkBasin"),
    "Bread": (*WORKTOPS, "Fridge", "Microwave"),
    "Bowl Cup Plate": (*TABLES, "Cabinet", "Fridge", "Microwave", "Shelf", "SinkBasin"),
    "Mug": (*TABLES, "Cabinet", "CoffeeMachine", "Fridge", "Microwave", "Shelf", "SinkBasin"),
    "Pan Pot": (*WORKTOPS, "Cabinet", "Fridge", "SinkBasin", "StoveBurner"),
    "Kettle": (*WORKTOPS, "Cabinet", "Shelf", "StoveBurner"),
    "ButterKnife Fork Knife Ladle Spatula Spoon": (*WORKTOPS, "Drawer", "SinkBasin"),
    "PepperShaker SaltShaker": (*WORKTOPS, "Cabinet", "Drawer", "Shelf"),
    "Glassbottle WineBottle": (*WORKTOPS, "Cabinet", "Fridge", "GarbageCan", "Shelf"),
    "DishSponge SoapBar": (*_WASHROOM, "BathtubBasin", "Drawer", "GarbageCan", "SinkBasin"),
    "Cloth": (*_WASHROOM, "BathtubBasin", "Drawer", "Dresser", "LaundryHamper", "SinkBasin", FLOOR),
    "PaperTowelRoll SoapBottle SprayBottle": (*_WASHROOM, "GarbageCan"),
    "ToiletPaper": (*_WASHROOM, "Drawer", "GarbageCan", "ToiletPaperHanger"),
    "HandTowel": ("BathtubBasin", "Cabinet", "CounterTop", "Drawer", "HandTowelHolder"),
    "Towel": ("TowelHolder",),
    "Candle TissueBox": (*TABLES, "Cabinet", "Cart", "Drawer", "Shelf", "Toilet", "TVStand"),
    "Plunger ScrubBrush": ("Cabinet", FLOOR),
    "Boots Footstool": (FLOOR,),
    "CellPhone CreditCard KeyChain": (*TABLES, *_SEATS, "Bed", "Drawer", "Safe", "Shelf"),
    "CD Watch": (*TABLES, "Drawer", "Safe", "Shelf", "TVStand"),
    "Pen Pencil": (*TABLES, "Drawer", "GarbageCan", "Shelf"),
    "Book Newspaper": (*TABLES, *_SEATS, "Bed", "Cabinet", "Drawer", "Shelf"),
    "RemoteControl": (*TABLES, *_SEATS, "Drawer", "Shelf", "TVStand"),
    "Laptop": ("Bed", "CoffeeTable", "Desk", "DiningTable", "Dresser", *_SEATS),
    "AlarmClock": ("Desk", "Dresser", "Shelf", "SideTable"),
    "Statue Vase": (*TABLES, "Cabinet", "Safe", "Shelf"),
    "Box": ("CoffeeTable", "Desk", "DiningTable", "Dresser", *_SEATS, FLOOR),
    "WateringCan": (*TABLES, "Cabinet", "Shelf", FLOOR),
    "Pillow TeddyBear": ("Bed", *_SEATS),
    "BaseballBat BasketBall TennisRacket": ("Bed", "Desk", FLOOR),
}
PLACES = {cls: places for classes, places in _KEPT.items() for cls in classes.split()}

_POCKET_SIZED = "CellPhone CreditCard KeyChain Pen Pencil Watch"
_COOKED_WITH = "Apple ButterKnife DishSponge Egg Fork Knife Ladle Potato Spatula Spoon Tomato"
CARRIES = {
    "Bowl": f"Apple ButterKnife CD DishSponge Egg Fork Potato Spoon Tomato {_POCKET_SIZED}".split(),
    "Box": f"Book CD Candle Cloth RemoteControl Statue TissueBox Vase {_POCKET_SIZED}".split(),
    "Cup": ["ButterKnife", "Fork", "Spoon"],
    "Mug": ["ButterKnife", "Fork", "Pen", "Pencil", "Spoon"],
    "Pan": _COOKED_WITH.split(),
    "Plate": f"Lettuce {_COOKED_WITH} {_POCKET_SIZED}".split(),
    "Pot": f"Lettuce {_COOKED_WITH}".split(),
}
"""What people carry in each movable receptacle."""


def chances(table: str) -> list[tuple[str, int]]:
    """Read "Class:tenths" entries."""
    return [(cls, int(tenths)) for cls, _, tenths in (entry.partition(":") for entry in table.split())]


def belongings(kind: RoomKind) -> dict[str, int]:
    """Each class with the chance, in tenths, that such a room holds one."""
    return dict(chances(_BELONGINGS[kind]))
