"""`homebody ground`: which thing in a photo a sentence means."""

import json
from pathlib import Path
from typing import Annotated

import typer

from homebody.core.errors import HomebodyError

_MODEL = "A folder that holds {}, or its name on Hugging Face."


def ground(
    photo: Annotated[
        Path, typer.Argument(help="A JPEG, PNG, WebP, AVIF, TIFF, BMP or GIF file.", readable=False)
    ],
    words: Annotated[
        list[str], typer.Argument(metavar="SENTENCE", help='Such as "the bottle next to the red cup".')
    ],
    box: Annotated[
        list[str] | None,
        typer.Option(
            metavar="X,Y,W,H",
            help="A candidate, in pixels of the photo as shown. Repeat it for each.",
            show_default="it finds its own",
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    draw: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the answer on the photo.")] = None,
    attention: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the attention over words and regions.")
    ] = None,
    weights: Annotated[Path | None, typer.Option(help="A run of `homebody train tdu-photos`.")] = None,
    siglip: Annotated[str | None, typer.Option(help=_MODEL.format("siglip-base-patch16-224"))] = None,
    owl: Annotated[str | None, typer.Option(help=_MODEL.format("owlvit-base-patch32"))] = None,
    cache: Annotated[
        bool, typer.Option(help="Keep the photo's features on disk for the next sentence.")
    ] = True,
) -> None:
    """Say which thing in a photo a sentence means. The first run downloads two models, 1.4 GB in all."""
    from homebody.viewer import photos

    answer = photos.ground(
        photo,
        " ".join(words),
        [_numbers(each) for each in box or ()],
        draw=draw,
        attention=attention,
        weights=weights,
        siglip=siglip or photos.SIGLIP,
        owl=owl or photos.OWL,
        cache=cache,
    )
    if as_json:
        typer.echo(json.dumps(answer.as_json()))
        return
    from homebody.cli.console import print_table

    rows = [
        (number, *(f"{value:.0f}" for value in candidate.box), f"{candidate.probability:.3f}")
        for number, candidate in enumerate(answer.candidates, 1)
    ]
    print_table(["Box", "X", "Y", "Width", "Height", "Probability"], rows)
    typer.echo(answer.summary())


def _numbers(box: str) -> list[float]:
    try:
        x, y, width, height = map(float, box.strip("[]() ").replace(",", " ").split())
    except ValueError:
        raise HomebodyError(
            f"--box {box!r} is not four numbers: give X,Y,WIDTH,HEIGHT, as in 40,25,200,120."
        ) from None
    return [x, y, width, height]
