"""What rooms and furniture are called. Captions use the first name, and instructions any."""

from homebody.house.homes.home import Kind

ROOM_NAMES = {
    Kind.HALLWAY: ("hallway", "hall", "corridor"),
    Kind.BEDROOM: ("bedroom",),
    Kind.BATHROOM: ("bathroom", "washroom", "restroom"),
    Kind.KITCHEN: ("kitchen",),
    Kind.LIVING_ROOM: ("living room", "lounge", "sitting room", "living area", "family room"),
    Kind.DINING_ROOM: ("dining room", "dining area"),
    Kind.OFFICE: ("office", "study", "home office"),
}

_THINGS = {
    "ArmChair": "armchair, arm chair, easy chair",
    "Bathtub": "bathtub, tub, bath",
    "Bed": "bed",
    "Cabinet Drawer": "cabinets, cupboards",
    "Chair": "chair",
    "CoffeeMachine": "coffee machine, coffee maker",
    "CoffeeTable": "coffee table",
    "CounterTop": "counter, countertop, worktop",
    "Curtains": "curtains, drapes",
    "Desk": "desk",
    "DeskLamp": "table lamp, desk lamp",
    "DiningTable": "dining table, dinner table",
    "Dresser": "dresser, chest of drawers",
    "FloorLamp": "floor lamp, standing lamp, tall lamp",
    "Fridge": "fridge, refrigerator",
    "GarbageCan": "trash can, bin, garbage can, waste basket",
    "HousePlant": "plant, potted plant, houseplant",
    "LaundryHamper": "laundry basket, hamper, laundry hamper",
    "Microwave": "microwave",
    "Mirror": "mirror",
    "Ottoman": "ottoman, footstool",
    "Painting": "painting, picture, artwork",
    "Poster": "poster",
    "Rug": "rug, carpet",
    "Safe": "safe",
    "Shelf": "shelves, bookcase, bookshelf",
    "ShowerDoor ShowerGlass": "shower",
    "SideTable": "side table, end table, small table, nightstand",
    "Sink": "sink, basin",
    "Sofa": "sofa, couch, settee",
    "Stool": "stools, bar stools",
    "Stove": "stove, oven, cooker",
    "Television TVStand": "television, tv",
    "Toaster": "toaster",
    "Toilet": "toilet",
    "TowelHolder": "towel rack, towel rail",
    "Window": "window",
}
SYNONYMS = {names.split(", ")[0]: tuple(names.split(", ")) for names in _THINGS.values()}
CLASS_NAMES = {cls: names.split(", ")[0] for classes, names in _THINGS.items() for cls in classes.split()}
PARTS_OF = {
    "BathtubBasin": ("Bathtub",),
    "Drawer": ("Desk", "Dresser", "SideTable"),
    "SinkBasin": ("Sink",),
    "StoveBurner": ("Stove",),
}
"""The classes that a part belongs to when it is set into one."""
SETS = frozenset({"cabinets", "chair", "counter", "curtains", "shelves", "shower", "stools", "television"})
"""All that a room has of these counts as one landmark."""
PAINTED = frozenset({"armchair", "bed", "ottoman", "painting", "poster", "rug", "sofa"})
"""These come in plain colours, which captions and instructions name."""
UNREMARKABLE = frozenset({"cabinets", "chair", "curtains", "side table", "table lamp", "towel rack"})
"""Captions name them, but nobody would give directions by them."""
PROMINENT = frozenset(
    {
        "bathtub",
        "bed",
        "desk",
        "dining table",
        "fridge",
        "shower",
        "sink",
        "sofa",
        "stove",
        "television",
        "toilet",
    }
)
