"""Things that can be picked up. Long ones lie along z with the handle at the back."""

from homebody.house.shapes.parts import Tone, ball, box, cushion, cylinder, hollow, lathe, tube
from homebody.house.shapes.shape import Shape

_, ACCENT, DARK, LIGHT, SCREEN, SHADE, FLOW = Tone


def food() -> dict[str, Shape]:
    return {
        "Apple": Shape((0.11, 0.12, 0.11), "produce wood", [
            lathe([(.5, 0), (.95, .3), (1.05, .62), (.7, .9), (.2, .85)]),
            box((.46, .54), (.85, 1.05), (.46, .54), DARK)]),
        "Tomato": Shape((0.12, 0.105, 0.12), "produce leaf", [
            lathe([(.6, 0), (1.05, .3), (1.05, .62), (.6, .92)]),
            box((.25, .75), (.9, .97), (.44, .56), ACCENT), box((.44, .56), (.9, .97), (.25, .75), ACCENT)]),
        "Potato": Shape((0.08, 0.075, 0.11), "crust crust", [
            lathe([(.5, 0), (1, .22), (1.03, .55), (.85, .85), (.4, 1)], axis="z", sides=7)]),
        "Egg": Shape((0.055, 0.07, 0.055), "crust crust", [
            lathe([(.65, 0), (1.08, .22), (1.06, .52), (.78, .8), (.3, .93)])]),
        "Lettuce": Shape((0.16, 0.16, 0.22), "produce leaf", [
            lathe([(.35, .05), (.95, .3), (.95, .75), (.5, 1)], axis="z"),
            lathe([(.25, 0), (.9, .15), (1.08, .55)], axis="z", sides=7, tone=ACCENT)]),
        "Bread": Shape((0.155, 0.13, 0.29), "crust crust", [
            lathe([(.92, 0), (1, .45), (.85, .8), (.5, .98)], sides=10, squareness=.35),
            *(box((.3, .7), (.9, 1), (z, z + .05), LIGHT) for z in (.33, .48, .63))]),
        "AppleSliced": Shape((0.11, 0.11, 0.03), "produce produce", [
            lathe([(.85, 0), (1, .5), (.85, 1)], axis="z"), cylinder((.14, .86), (.14, .86), (-.03, 1.03), LIGHT, "z")]),
        "TomatoSliced": Shape((0.11, 0.10, 0.015), "produce produce", [
            cylinder(axis="z"), cylinder((.25, .75), (.25, .75), (-.05, 1.05), LIGHT, "z", 5)]),
        "PotatoSliced": Shape((0.08, 0.075, 0.012), "crust crust", [
            cylinder(axis="z", sides=7), cylinder((.07, .93), (.07, .93), (-.05, 1.05), LIGHT, "z", 7)]),
        "LettuceSliced": Shape((0.16, 0.16, 0.025), "produce leaf", [
            lathe([(1.05, 0), (.9, 1)], axis="z", sides=7), cylinder((.2, .8), (.2, .8), (-.05, 1.05), ACCENT, "z")]),
        "BreadSliced": Shape((0.155, 0.13, 0.028), "crust crust", [
            lathe([(.92, 0), (1, .45), (.85, .8), (.5, 1)], sides=4), box((.12, .88), (.08, .75), (-.03, 1.03), LIGHT)]),
        "EggCracked": Shape((0.11, 0.02, 0.11), "china crust", [
            cylinder(y=(0, .4)), lathe([(.4, .4), (.25, 1)], tone=ACCENT)]),
    }  # fmt: skip


def kitchenware() -> dict[str, Shape]:
    return {
        "Bowl": Shape((0.19, 0.085, 0.19), "paint china", level=.15, holds=(.2, .8, .2, .8), parts=[
            lathe([(.45, 0), (.88, .45), (1.02, 1), (.94, 1), (.5, .15)], sides=10)]),
        "Plate": Shape((0.235, 0.024, 0.235), "china paint", level=.4, holds=(.1, .9, .1, .9), parts=[
            lathe([(.7, 0), (1.06, .7), (.7, .35)], sides=12)]),
        "Cup": Shape((0.11, 0.145, 0.11), "paint china", level=.12, holds=(.2, .8, .2, .8), parts=[
            lathe([(.72, 0), (1.04, 1), (.92, 1), (.64, .12)])]),
        "Mug": Shape((0.126, 0.104, 0.1), "paint china", level=.12, holds=(.35, .9, .15, .85), parts=[
            lathe([(1, 0), (1.04, 1), (.88, 1), (.85, .12)], x=(.2, 1)),
            *tube([(.25, .8, .5), (.04, .72, .5), (.04, .35, .5), (.25, .22, .5)], 1.5)]),
        "Pan": Shape((0.27, 0.055, 0.43), "metal plastic", level=.15, holds=(.15, .85, .45, .92), parts=[
            lathe([(.84, 0), (1.02, .72), (.95, .72), (.8, .15)], z=(.37, 1), sides=12),
            box((.44, .56), (.6, 1), (0, .4), ACCENT)]),
        "Pot": Shape((0.26, 0.16, 0.32), "metal plastic", level=.1, holds=(.12, .88, .2, .8), parts=[
            lathe([(.96, 0), (1.02, 1), (.95, 1), (.9, .1)], z=(.1, .9), sides=10),
            box((.35, .65), (.75, .85), (0, .12), ACCENT), box((.35, .65), (.75, .85), (.88, 1), ACCENT)]),
        "Kettle": Shape((0.19, 0.19, 0.21), "metal plastic", [
            lathe([(1.03, 0), (1, .3), (.7, .6), (.2, .7)], z=(0, .9)),
            *tube([(.5, .3, .8), (.5, .65, .98)], 2.6),
            *tube([(.5, .55, .15), (.5, .95, .25), (.5, .95, .65), (.5, .55, .75)], 1.8, ACCENT)]),
        "Knife": Shape((0.014, 0.045, 0.33), "metal plastic", [
            lathe([(1, .36), (.9, .7), (.15, 1)], x=(.3, .7), axis="z", sides=4), box(y=(.4, .95), z=(0, .36), tone=ACCENT)]),
        "ButterKnife": Shape((0.022, 0.008, 0.265), "metal metal", [
            lathe([(.85, 0), (.6, .5), (1.1, .6), (1.1, .93), (.5, 1)], axis="z", sides=4)]),
        "Fork": Shape((0.034, 0.018, 0.24), "metal metal", [
            box((.3, .7), (0, .35), (.02, .72)), box((.05, .95), (0, .35), (.7, .8)),
            *(box((x, x + .2), (0, .45), (.8, .98)) for x in (.05, .4, .75))]),
        "Spoon": Shape((0.042, 0.018, 0.205), "metal metal", [
            box((.33, .67), (.3, .7), (0, .72)), lathe([(.6, 0), (1.05, .8), (.5, .3)], z=(.68, 1))]),
        "Spatula": Shape((0.066, 0.02, 0.3), "plastic paint", [
            box((.33, .67), (.1, .55), (0, .42), ACCENT), box((.4, .6), (.15, .4), (.42, .7)), box(y=(.1, .3), z=(.68, 1))]),
        "Ladle": Shape((0.09, 0.056, 0.27), "metal plastic", [
            *tube([(.5, .15, .02), (.5, .55, .7)], 1.7, ACCENT),
            lathe([(.5, 0), (1.04, .75), (.9, .75), (.45, .15)], z=(.67, 1))]),
        "SaltShaker": Shape((0.066, 0.11, 0.066), "china metal", [
            lathe([(.86, 0), (.6, .72)]), lathe([(.64, .72), (.6, .9), (.3, 1)], tone=ACCENT)]),
        "PepperShaker": Shape((0.066, 0.113, 0.066), "plastic metal", [
            lathe([(.94, 0), (.6, .42), (.74, .68)]), cylinder((.14, .86), (.68, .9), (.14, .86), ACCENT)]),
        "DishSponge": Shape((0.075, 0.028, 0.135), "paint paint", [box(y=(0, .7)), box(y=(.7, 1), tone=ACCENT)]),
        "Glassbottle": Shape((0.105, 0.255, 0.105), "paint wood", [
            lathe([(.95, 0), (1.04, .45), (.35, .72), (.35, .92)]), cylinder((.3, .7), (.92, 1), (.3, .7), ACCENT, sides=6)]),
        "WineBottle": Shape((0.088, 0.325, 0.088), "plastic china", [
            lathe([(1, 0), (1, .58), (.36, .72), (.34, 1)]), lathe([(1.05, .15), (1.05, .45)], tone=ACCENT)]),
        "PaperTowelRoll": Shape((0.09, 0.22, 0.09), "china crust", [
            cylinder(sides=10), cylinder((.35, .65), (.9, 1.02), (.35, .65), ACCENT, sides=6)]),
    }  # fmt: skip


def bathroom_things() -> dict[str, Shape]:
    return {
        "SoapBar": Shape((0.056, 0.026, 0.092), "paint paint", [
            lathe([(.95, 0), (1.03, .6), (.92, 1.1)], squareness=.75)]),
        "SoapBottle": Shape((0.1, 0.22, 0.095), "paint plastic", [
            lathe([(1, 0), (1.02, .58), (.35, .75)]),
            *tube([(.5, .74, .5), (.5, .95, .5), (.5, .95, .95)], 2, ACCENT)]),
        "SprayBottle": Shape((0.045, 0.245, 0.11), "paint china", [
            lathe([(1.05, 0), (1.05, .42), (.4, .68), (.4, .85)], squareness=.5),
            box((.15, .85), (.85, 1), (.1, .95), ACCENT), *tube([(.5, .86, .72), (.5, .7, .88)], 1, ACCENT)]),
        "ToiletPaper": Shape((0.105, 0.115, 0.105), "china crust", [
            lathe([(1.02, 0), (1.02, 1), (.38, 1), (.38, .3)], sides=10)]),
        "TissueBox": Shape((0.2, 0.15, 0.105), "paint china", [
            box((.04, .96), (0, .52), (.02, .98)), lathe([(.5, .52), (1, .9)], x=(.3, .7), z=(.42, .58), tone=LIGHT, sides=4)]),
        "Candle": Shape((0.05, 0.125, 0.05), "paint china", [
            cylinder(y=(0, .85)), box((.44, .56), (.85, 1), (.44, .56), SCREEN)]),
        "Cloth": Shape((0.21, 0.055, 0.185), "fabric fabric", [
            lathe([(1.05, 0), (.8, .5)], sides=7), lathe([(1, .3), (.4, 1)], x=(.05, .7), z=(.2, .85), sides=5)]),
        "HandTowel": Shape((0.13, 0.4, 0.04), "fabric fabric", [
            lathe([(1, 0), (.95, .65), (.55, 1)], sides=4), box((-.01, 1.01), (.08, .14), (-.03, 1.03), LIGHT)]),
        "Towel": Shape((0.41, 0.59, 0.045), "fabric fabric", [
            box(z=(0, .5)), box(y=(.2, 1), z=(.5, 1)), box(y=(.27, .33), z=(.9, 1.05), tone=LIGHT)]),
        "Plunger": Shape((0.148, 0.54, 0.148), "paint wood", [
            lathe([(1.04, 0), (.9, .1), (.3, .19)]), *tube([(.5, .18, .5), (.5, 1, .5)], 2.5, ACCENT)]),
        "ScrubBrush": Shape((0.13, 0.475, 0.13), "china plastic", [
            lathe([(.9, 0), (1.04, .3), (.85, .3), (.8, .2)]), *tube([(.5, .2, .5), (.5, .8, .5)], 1.6, ACCENT),
            cylinder((.38, .62), (.78, 1), (.38, .62), sides=6)]),
    }  # fmt: skip


def belongings() -> dict[str, Shape]:
    return {
        "AlarmClock": Shape((0.2, 0.15, 0.095), "paint china", [
            lathe([(1, 0), (1, .8), (.85, .92)], sides=4), box((.12, .88), (.2, .7), (.9, 1.02), DARK),
            box((.3, .7), (.92, 1), (.3, .7), ACCENT)]),
        "BaseballBat": Shape((0.07, 0.95, 0.07), "wood plastic", [
            lathe([(.7, 0), (.42, .03), (.5, .35), (1, .7), (1, .98), (.6, 1)], sides=6)]),
        "BasketBall": Shape((0.24, 0.24, 0.24), "paint plastic", [
            lathe([(.35, 0), (.82, .18), (1.01, .5), (.82, .82), (.35, 1)], sides=10),
            lathe([(1.03, .48), (1.03, .52)], sides=10, tone=DARK)]),
        "Book": Shape((0.235, 0.034, 0.3), "paint paint", [
            hollow(opening="z", wall=.4), box((.02, .98), (.1, .9), (.02, .99), LIGHT),
            box((.2, .8), (.95, 1.03), (.6, .8), ACCENT)]),
        "Boots": Shape((0.27, 0.42, 0.24), "plastic plastic", [
            part for x in ((0, .44), (.56, 1)) for part in (cushion(x, (0, .22)), cylinder(x, (.2, 1), (0, .55)))]),
        "Box": Shape((0.42, 0.28, 0.4), "crust crust", level=.05, holds=(.15, .85, .15, .85), parts=[
            hollow((.12, .88), (0, .82), (.12, .88), wall=.6), lathe([(.76, .82), (.92, .95), (.75, .83), (.73, .06)], sides=4)],
            shut=[box((.12, .88), (0, .82), (.12, .88)), box((.45, .55), (.8, .83), (.11, .89), LIGHT)]),
        "CD": Shape((0.105, 0.004, 0.105), "metal plastic", [
            lathe([(1.03, 0), (1.03, 1)], sides=10), cylinder((.38, .62), (.5, 1.3), (.38, .62), DARK, sides=6)]),
        "CellPhone": Shape((0.08, 0.01, 0.15), "plastic metal", [box(), box((.08, .92), (.5, 1.12), (.12, .92), SCREEN)]),
        "CreditCard": Shape((0.086, 0.005, 0.054), "paint metal", [box(), box(y=(.5, 1.2), z=(.6, .82), tone=ACCENT)]),
        "Footstool": Shape((0.28, 0.31, 0.28), "wood fabric", [
            cylinder(y=(.8, 1), tone=ACCENT), *(bar for x in (.15, .85) for z in (.15, .85)
                                                for bar in tube([(x, 0, z), (.25 + x / 2, .8, .25 + z / 2)], 3))]),
        "KeyChain": Shape((0.125, 0.008, 0.07), "metal plastic", [
            lathe([(.6, 0), (1, .5), (.6, 1)], (.12, .45), z=(.25, .7), tone=ACCENT, sides=6), *tube([(.4, .4, .5), (.55, .4, .5)], .8),
            *(bar for z in (.15, .85) for bar in tube([(.55, .4, .5), (.9, .4, z)], 1.5))]),
        "Laptop": Shape((0.41, 0.29, 0.3), "metal plastic", [
            box(y=(0, .06), z=(.06, 1)), box((.07, .93), (.05, .07), (.2, .65), DARK), box(z=(0, .06)),
            box((.05, .95), (.14, .94), (.05, .066), SCREEN)],
            shut=[box(y=(0, .11)), box((.42, .58), (.1, .116), (.4, .6), LIGHT)]),
        "Newspaper": Shape((0.255, 0.02, 0.14), "china plastic", [
            box(), box((.06, .94), (.5, 1.06), (.72, .9), DARK), box((.06, .45), (.5, 1.06), (.1, .62), ACCENT)]),
        "Pen": Shape((0.013, 0.012, 0.19), "plastic metal", [
            lathe([(.85, .3), (.85, .88), (.3, .96)], y=(-.3, .6), axis="z", sides=4), box(y=(-.25, .55), z=(.04, .3), tone=ACCENT)]),
        "Pencil": Shape((0.012, 0.01, 0.18), "paint paint", [
            box(y=(-.4, .6), z=(.07, .84)), box(y=(-.4, .6), z=(0, .07), tone=ACCENT),
            lathe([(1, .84), (.15, 1)], y=(-.4, .6), axis="z", sides=4, tone=LIGHT)]),
        "Pillow": Shape((0.43, 0.14, 0.35), "fabric fabric", [
            lathe([(.6, 0), (1, .38), (1, .62), (.6, 1)], squareness=.95, sides=12)]),
        "RemoteControl": Shape((0.066, 0.022, 0.215), "plastic paint", [
            cushion(y=(0, .9)), box((.25, .75), (.8, 1), (.15, .55), LIGHT), box((.3, .7), (.8, 1), (.72, .85), ACCENT)]),
        "Statue": Shape((0.19, 0.34, 0.15), "metal plastic", [
            box((.1, .9), (0, .12), (.1, .9), ACCENT), lathe([(.6, .12), (.45, .4), (.85, .68), (.2, .78)], sides=6),
            ball((.3, .7), (.76, 1), (.27, .73))]),
        "TeddyBear": Shape((0.42, 0.45, 0.3), "fabric fabric", [
            ball((.2, .8), (0, .6), (0, .75)), ball((.26, .74), (.55, .95), (.1, .75)),
            *(cushion((x, x + .14), (.86, 1), (.35, .5), ACCENT) for x in (.24, .62)),
            *(cushion((x, x + .22), (y, y + .2), (.3, 1)) for x, y in ((.12, 0), (.66, 0), (0, .35), (.78, .35)))]),
        "TennisRacket": Shape((0.24, 0.64, 0.035), "paint plastic", [
            cylinder(y=(.45, 1), z=(.15, .85), axis="z", sides=10), box((.43, .57), (0, .47), tone=ACCENT),
            cylinder((.08, .92), (.48, .97), (.1, .9), LIGHT, "z", 10)]),
        "Vase": Shape((0.17, 0.26, 0.17), "paint china", [
            lathe([(.55, 0), (1.04, .38), (.85, .62), (.45, .82), (.62, 1), (.35, .85)])]),
        "Watch": Shape((0.08, 0.022, 0.05), "plastic metal", [
            lathe([(1, 0), (1, .5), (.8, .5), (.8, 0)], z=(.12, 1), sides=10), cylinder((.3, .7), (0, .7), (.82, 1.02), ACCENT, "z")]),
        "WateringCan": Shape((0.15, 0.2, 0.28), "paint metal", [
            lathe([(1.04, 0), (.9, .75), (.6, .75), (.6, .5)], z=(.14, .68)), *tube([(.5, .2, .6), (.5, .9, .97)], 2.4),
            *tube([(.5, .2, .18), (.5, .5, .02), (.5, .96, .15), (.5, .75, .45)], 1.6)]),
    }  # fmt: skip
