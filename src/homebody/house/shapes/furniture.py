"""Things that stay where they are. The front faces +z. `house.containers` adds doors and interiors."""

from homebody.house.shapes.parts import (
    Tone,
    ball,
    box,
    cm,
    cushion,
    cylinder,
    hollow,
    lathe,
    legs,
    lining,
    tube,
)
from homebody.house.shapes.shape import Shape

_, ACCENT, DARK, LIGHT, SCREEN, SHADE, FLOW = Tone


def furniture() -> dict[str, Shape]:
    return {
        "DiningTable": Shape((1.45, 0.78, 0.92), "wood wood", [box(y=(cm(-4), 1)), *legs(cm(-4), 6, inset=7)]),
        "RoundTable": Shape((1, 0.78, 1), "wood wood", holds=(.14, .86, .14, .86), parts=[
            lathe([(1.02, 0), (1.02, 1)], y=(cm(-3.5), 1), sides=12),
            *(bar for x in (.2, .8) for z in (.2, .8) for bar in tube([(x, 0, z), (.25 + x / 2, cm(-3), .25 + z / 2)], 3.5))]),
        "CoffeeTable": Shape((1.14, 0.44, 0.67), "wood metal", [box(y=(cm(-5), 1)), *legs(cm(-5), 5, 3, ACCENT)]),
        "SideTable": Shape((0.62, 0.67, 0.4), "wood wood", [
            box(y=(cm(-3), 1)), box((cm(3), cm(-3)), (cm(-8), cm(-3)), (cm(3), cm(-6))), *legs(cm(-3), 3.5, 2.5)]),
        "Desk": Shape((1.5, 0.78, 0.66), "wood metal", [
            box(y=(cm(-3.5), 1)), box((0, cm(3)), (0, cm(-3.5))), box((cm(-3), 1), (0, cm(-3.5))),
            box(y=(.5, cm(-3.5)), z=(cm(1), cm(3)))]),
        "Dresser": Shape((1.4, 0.95, 0.52), "wood wood", [box(y=(cm(-3), 1))], above=[box(z=(0, cm(2)))], solid=True),
        "TVStand": Shape((1.2, 0.62, 0.52), "wood plastic", [
            box(y=(cm(-4), 1)), box(y=(cm(2), cm(7))), box((0, cm(3)), (0, cm(-4))), box((cm(-3), 1), (0, cm(-4))),
            box(y=(0, cm(-4)), z=(0, cm(2)), tone=DARK)]),
        "Cart": Shape((0.6, 0.85, 0.42), "metal plastic", level=.9, holds=(.05, .95, .05, .95), parts=[
            box(y=(cm(-2), 1)), box(y=(.55, .57)), box(y=(.14, .16)), *legs(1, 2.5, tone=ACCENT)],
            above=[hollow(y=(cm(-1.4, at=0), .6), wall=1)]),
        "Shelf": Shape((0.7, 0.25, 0.3), "wood wood", level=0, parts=[box(y=(cm(-2.2, at=0), 0))]),
        "ShelvingUnit": Shape((0.94, 1.5, 0.4), "wood wood", legs(1, 3.5)),
        "CounterTop": Shape((1.8, 0.03, 0.62), "stone stone", [], solid=True),
        "CounterBase": Shape((1.8, 0.88, 0.56), "wood wood", [], solid=True),
        "Sofa": Shape((2.3, 0.92, 0.93), "fabric fabric", level=.48, holds=(.13, .87, .36, .97), parts=[
            box(y=(.1, .65), z=(0, .97), tone=DARK), cushion((.09, .497), (.6, 1), (.2, 1)), cushion((.503, .91), (.6, 1), (.2, 1))],
            above=[cushion(y=(-.4, 1), z=(0, .26)), cushion((0, .09), (-.4, .42)), cushion((.91, 1), (-.4, .42))]),
        "ArmChair": Shape((0.88, 0.9, 0.89), "fabric wood", level=.48, holds=(.2, .8, .34, .95), parts=[
            box((.03, .97), (.25, .7), (.05, .95)), cushion((.15, .85), (.65, 1), (.2, 1)), *legs(.25, 5, 6, ACCENT)],
            above=[cushion((.05, .95), (-.4, 1), (0, .25)), cushion((0, .15), (-.4, .4), (.05, .95)),
                   cushion((.85, 1), (-.4, .4), (.05, .95))]),
        "Chair": Shape((0.47, 0.88, 0.5), "wood fabric", [
            box(y=(.46, .52), z=(.08, 1), tone=ACCENT), *legs(.46, 3.5, 2), box(y=(.72, 1), z=(0, .08)),
            box((.04, .12), (.46, .72), (.02, .1)), box((.88, .96), (.46, .72), (.02, .1))]),
        "Stool": Shape((0.34, 0.7, 0.34), "wood fabric", [cylinder(y=(cm(-5), 1), tone=ACCENT), *legs(cm(-5), 3, 4)]),
        "Ottoman": Shape((0.85, 0.43, 0.52), "fabric wood", holds=(.06, .94, .06, .94), parts=[
            cushion(y=(.15, 1)), *legs(.15, 5, 3, ACCENT)]),
        "Bed": Shape((1.45, 0.95, 2.15), "fabric wood", level=.62, holds=(.06, .94, .08, .95), parts=[
            box((.02, .98), (0, .5), (0, .99), ACCENT), box((.02, .98), (.5, .97), (.03, .3), LIGHT),
            lathe([(1, .35), (1, .88), (.95, 1)], z=(.25, 1), sides=4)],
            above=[box(y=(-.3, 1), z=(0, cm(6)), tone=ACCENT)]),
        "GarbageCan": Shape((0.38, 0.48, 0.33), "plastic plastic", level=.08, holds=(.2, .8, .2, .8), parts=[
            lathe([(.8, 0), (1, 1), (.93, 1), (.77, .02)], sides=12, squareness=.6)]),
        "LaundryHamper": Shape((0.465, 0.6, 0.375), "crust fabric", level=.1, holds=(.15, .85, .15, .85), parts=[
            hollow((.03, .97), (0, .92), (.03, .97)), lathe([(1, .88), (1, 1), (.86, 1), (.86, .1)], sides=4, tone=ACCENT)]),
    }  # fmt: skip


def appliances() -> dict[str, Shape]:
    return {
        "Fridge": Shape((0.9, 1.85, 0.74), "metal plastic", [hollow(opening="z", wall=3)]),
        "Microwave": Shape((0.6, 0.35, 0.38), "metal plastic", [
            hollow(opening="z", wall=2), box((0, .2), z=(.9, cm(2, at=1)), tone=ACCENT),
            box((.04, .16), (.7, .85), (.9, cm(2.3, at=1)), SCREEN)]),
        "Safe": Shape((0.46, 0.5, 0.46), "plastic metal", [hollow(opening="z", wall=3)]),
        "Cabinet": Shape((0.45, 0.7, 0.5), "wood metal", []),
        "Drawer": Shape((0.49, 0.18, 0.42), "wood metal", []),
        "Stove": Shape((0.76, 0.9, 0.64), "metal plastic", [
            box(), box((.12, .88), (.25, .62), (.9, cm(.5, at=1)), DARK),
            box((.1, .9), (.7, .73), (.9, cm(2.5, at=1)), ACCENT)]),
        "Hob": Shape((0.76, 0.02, 0.55), "metal plastic", [box()]),
        "StoveBurner": Shape((0.22, 0.025, 0.22), "plastic metal", [
            cylinder(y=(0, cm(.3, at=1)), sides=10), cylinder((.3, .7), (.5, cm(.6, at=1)), (.3, .7), ACCENT)]),
        "StoveKnob": Shape((0.06, 0.05, 0.05), "plastic metal", [cylinder(sides=6), box((.42, .58), (0, 1.1), tone=SCREEN)]),
        "CoffeeMachine": Shape((0.29, 0.44, 0.46), "plastic metal", level=.1, holds=(.2, .8, .55, .95), parts=[
            box(y=(0, .1)), box(y=(.1, .7), z=(0, .5)), cushion(y=(.7, 1), z=(0, .82), tone=ACCENT),
            box((.3, .7), (.76, .86), (.8, .83), SCREEN)]),
        "Toaster": Shape((0.2, 0.2, 0.33), "metal plastic", holds=(.2, .8, .2, .8), parts=[
            cushion(), *(box((x, x + .16), (.9, 1.01), (.18, .82), SCREEN) for x in (.24, .6))]),
        "Television": Shape((1.1, 0.78, 0.28), "plastic metal", [
            box(y=(.14, 1), z=(.4, .58)), box((.03, .97), (.18, .96), (.5, .595), SCREEN),
            box((.45, .55), (0, .2), (.3, .5)), box((.33, .67), (0, .02), (.25, .75))]),
        "Desktop": Shape((0.7, 0.55, 0.45), "plastic metal", [
            box((.1, .9), (.25, 1), (.1, .18)), box((.13, .87), (.3, .96), (.15, .19), SCREEN),
            box((.44, .56), (0, .3), (0, .12)), box((.15, .85), (0, .03), (.6, .95), ACCENT)]),
        "DeskLamp": Shape((0.27, 0.46, 0.27), "metal fabric", [
            lathe([(.72, 0), (.72, .05), (.24, .12), (.3, .32), (.1, .55)]), lathe([(1.05, .55), (.76, 1)], tone=SHADE, sides=10)]),
        "FloorLamp": Shape((0.48, 1.8, 0.48), "metal fabric", [
            lathe([(.7, 0), (.7, .015), (.09, .035), (.08, .82)]), lathe([(1.05, .775), (.72, 1)], tone=SHADE, sides=10)]),
        "LightSwitch": Shape((0.12, 0.14, 0.025), "china china", [box(z=(0, .7)), box((.38, .62), (.3, .7), tone=SHADE)]),
    }  # fmt: skip


def plumbing() -> dict[str, Shape]:
    stream = box(
        (cm(-0.5, at=0.5), cm(0.5, at=0.5)), (cm(-8, at=0), 0.6), (cm(-0.5, at=0.9), cm(0.5, at=0.9)), FLOW
    )
    return {
        "Sink": Shape((0.65, 0.17, 0.48), "china metal", level=.1, parts=[lathe([(.35, 0), (.3, .8), (.8, 1)])],
            above=[lathe([(.9, -.06), (1, .85), (1, 1), (.92, 1), (.8, -.03)], sides=4)]),
        "SinkBasin": Shape((0.52, 0.13, 0.36), "china metal", level=0, holds=(.06, .94, .06, .94), parts=[
            lathe([(1, 0), (1, 1)], y=(cm(-.4, at=0), cm(.1)), sides=12, squareness=.9),
            cylinder((cm(-2.5, at=.5), cm(2.5, at=.5)), (0, cm(.25)), (cm(-2.5, at=.5), cm(2.5, at=.5)), DARK, sides=6)]),
        "Bathtub": Shape((1.7, 0.58, 0.85), "china china", level=.15, parts=[box()],
            above=[lathe([(1, 0), (1, 1), (.9, 1), (.82, .002)], sides=4)]),
        "BathtubBasin": Shape((1.4, 0.42, 0.62), "china metal", level=0, holds=(.08, .92, .08, .92), parts=[
            lathe([(1, 0), (1, 1)], y=(cm(-.4, at=0), cm(.4)), sides=12, squareness=.7)]),
        "Faucet": Shape((0.12, 0.3, 0.22), "metal metal", [
            *tube([(.5, 0, .12), (.5, .72, .12), (.5, .94, .35), (.5, .94, .68), (.5, .8, .9), (.5, .62, .9)], 2.7),
            cylinder((cm(-2.4, at=.5), cm(2.4, at=.5)), (0, .25), (cm(-2.4, at=.12), cm(2.4, at=.12)), sides=6),
            *tube([(.5, .14, .12), (.1, .14, .12)], 1.8, ACCENT), stream]),
        "Faucet.low": Shape((0.28, 0.15, 0.18), "metal metal", [
            *tube([(.5, .1, .15), (.5, .55, .3), (.5, .7, .95)], 3.8), cushion((.05, .95), (0, .16), (0, .25)), stream,
            *(lathe([(1, .1), (.7, .42)], x=x, z=(.02, .23), tone=ACCENT, sides=6) for x in ((.04, .22), (.78, .96)))]),
        "Faucet.wide": Shape((0.5, 0.27, 0.26), "metal metal", [
            *tube([(.5, 0, .15), (.5, .7, .15), (.5, .93, .5), (.5, .65, .93)], 3.4), stream,
            *(lathe([(1, 0), (.6, .3)], x=(x - .07, x + .07), z=(0, .28), sides=6) for x in (.22, .78)),
            *(box(x, (.28, .36), (.08, .2), ACCENT) for x in ((.03, .27), (.73, .97)))]),
        "Toilet": Shape((0.53, 1.02, 0.95), "china metal", holds=(.06, .94, .02, .27), parts=[
            box((.03, .97), (.45, .96), (0, .27)), box(y=(.96, 1), z=(0, .29)), box((.25, .75), (0, .45), (.05, .5)),
            lathe([(.55, 0), (.6, .2), (1, .44), (1, .5), (.68, .5), (.4, .3)], z=(.27, 1), sides=10),
            box((.72, .9), (.86, .89), (.27, .3), ACCENT)]),
        "ToiletPaperHanger": Shape((0.22, 0.08, 0.1), "metal metal", level=0, holds=(.2, .8, .4, 1), parts=[
            box((.8, 1), (.2, 1), (0, .2)), *tube([(.9, .6, .1), (.9, .4, .85), (0, .4, .85)], 2.2)]),
        "HandTowelHolder": Shape((0.17, 0.21, 0.05), "metal metal", level=0, parts=[
            box((.35, .65), (.8, 1)),
            *tube([(.5, .85, .8), (.05, .6, .8), (.05, .25, .8), (.5, .04, .8), (.95, .25, .8), (.95, .6, .8), (.5, .85, .8)], 1.3)]),
        "TowelHolder": Shape((0.66, 0.045, 0.11), "metal metal", level=0, parts=[
            box((0, .06)), box((.94, 1)), box(y=(.25, .75), z=(.65, .88))]),
        "ShowerHead": Shape((0.12, 1.0, 0.25), "metal metal", [
            *tube([(.5, 0, .06), (.5, .98, .06), (.5, .98, .7)], 2.4), lathe([(1, 0), (.3, 1)], y=(cm(-9), cm(-3)), z=(.5, 1))]),
        "ShowerDoor": Shape((0.8, 1.96, 0.05), "metal metal", [
            *tube([(.02, 0, .5), (.02, .99, .5), (.98, .99, .5), (.98, 0, .5)], 3), box(y=(0, .12)), box(y=(.5, .52))]),
        "ShowerGlass": Shape((1.2, 1.96, 0.05), "metal metal", [
            *tube([(.02, 0, .5), (.02, .99, .5), (.98, .99, .5), (.98, 0, .5)], 3), box(y=(0, .12))]),
    }  # fmt: skip


def decoration() -> dict[str, Shape]:
    inside = (cm(5), cm(-5))
    folds = [
        box((x / 6, (x + 1) / 6), z=(0.3, 0.6 + 0.3 * (x % 2)), tone=Tone(x % 2 * LIGHT)) for x in range(6)
    ]
    return {
        "Window": Shape((1.1, 1.3, 0.1), "china sky", [
            box(z=(0, .9)), *(box(x, inside, (0, 1), ACCENT) for x in ((cm(5), .485), (.515, cm(-5))))]),
        "Mirror": Shape((0.6, 0.85, 0.05), "wood sky", [box(z=(0, .9)), box((cm(3), cm(-3)), (cm(3), cm(-3)), tone=ACCENT)]),
        "Painting": Shape((0.88, 0.8, 0.05), "wood paint", [
            box(z=(0, .85)), box(inside, inside, (0, .93), ACCENT), cylinder((.25, .55), (.4, .75), tone=LIGHT, axis="z")]),
        "Poster": Shape((0.6, 0.72, 0.02), "paint paint", [box(z=(0, .8)), box((.15, .85), (.35, .9), tone=ACCENT)]),
        "Door": Shape((0.9, 2.05, 0.05), "wood metal", [
            box(z=(0, .8), tone=LIGHT), box((cm(6), cm(-6)), (0, cm(-6))), ball((cm(10), cm(16)), (.47, .5), (1, 2), ACCENT, "z")]),
        "Rug": Shape((1.8, 0.008, 1.2), "fabric fabric", [box(y=(0, .7)), box((cm(12), cm(-12)), z=(cm(12), cm(-12)), tone=ACCENT)]),
        "Blinds": Shape((0.9, 0.3, 0.04), "china china", [box(y=(y / 4, y / 4 + .21)) for y in range(4)]),
        "Curtains": Shape((0.95, 2.15, 0.16), "fabric fabric", folds),
        "ShowerCurtain": Shape((0.6, 1.9, 0.2), "fabric fabric", folds),
        "HousePlant": Shape((0.37, 0.62, 0.37), "paint leaf", [
            lathe([(.35, 0), (.5, .3)]), *(bar for x, y, z in ((.05, .7, .4), (.95, .75, .6), (.4, .8, .05), (.6, .65, .95), (.5, 1, .5))
                                          for bar in tube([(.5, .3, .5), (x, y, z)], 4, ACCENT))]),
        "RoomDecor": Shape((0.33, 1.4, 0.33), "china wood", [
            lathe([(.5, 0), (.8, .2), (.3, .5)]), *(bar for x in (.2, .5, .8) for bar in tube([(.5, .5, .5), (x, 1, 1 - x)], 1.5, ACCENT))]),
        "GarbageBag": Shape((0.5, 0.55, 0.5), "plastic plastic", [lathe([(.8, 0), (1, .3), (.7, .7), (.1, .85), (.3, 1)], sides=7)]),
        "DogBed": Shape((0.86, 0.2, 0.78), "fabric fabric", [lathe([(1, 0), (.95, 1), (.75, 1), (.7, .4)], sides=10)]),
        "Dumbbell": Shape((0.13, 0.13, 0.33), "plastic metal", [ball(z=(0, .3)), ball(z=(.7, 1)), box((.4, .6), (.4, .6))]),
    }  # fmt: skip


def fittings() -> dict[str, Shape]:
    """Pieces that are not classes. A door's hinge is at x = 1."""
    edge, proud = (cm(0.4), cm(-0.4)), (1, cm(2.5, at=1))
    return {
        "block": Shape((1, 1, 1), "wood wood", [box()]),
        "room": Shape((1, 1, 1), "plaster stone", [lining(Tone.MAIN, floor=ACCENT)]),
        "lining": Shape((1, 1, 1), "china china", [lining()]),
        "board": Shape((1, 1, 1), "china china", [box(tone=LIGHT)]),
        "rack": Shape((1, 1, 1), "china china", [
            *(box((x / 7 + .06, x / 7 + .08), (.4, 1), tone=LIGHT) for x in range(7)), box(z=(cm(-1.2), 1), tone=LIGHT)]),
        "Cabinet.door": Shape((1, 1, 1), "wood metal", [
            box(edge, edge), box((cm(3), cm(4.5)), (cm(-6, at=.5), cm(6, at=.5)), proud, ACCENT)]),
        "Fridge.door": Shape((1, 1, 1), "metal plastic", [
            box(edge, (.02, .66)), box(edge, (.667, 1)), box((cm(4), cm(7)), (.42, .63), proud, ACCENT),
            box((cm(4), cm(7)), (.7, .82), proud, ACCENT)]),
        "Microwave.door": Shape((1, 1, 1), "metal plastic", [
            box(), box((.16, .92), (.16, .84), (.5, 1.1), SCREEN), box((.04, .09), (.15, .85), proud, ACCENT)]),
        "Safe.door": Shape((1, 1, 1), "plastic metal", [box(edge, edge), cylinder((.35, .65), (.4, .68), proud, ACCENT, "z")]),
        "Drawer.front": Shape((1, 1, 1), "wood metal", [
            box(edge, edge), box((cm(-6, at=.5), cm(6, at=.5)), (cm(-.8, at=.5), cm(.8, at=.5)), proud, ACCENT)]),
        "Drawer.tray": Shape((1, 1, 1), "wood metal", [hollow(tone=LIGHT, wall=1)]),
    }  # fmt: skip
