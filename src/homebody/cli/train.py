"""`homebody train MODEL`, whose options are the fields of that model's settings."""

import inspect
from typing import Annotated, Any, get_args

import msgspec
import typer

from homebody.training.recipes import RECIPES, load_recipe
from homebody.training.settings import checked

COMMAND_SETTINGS: dict[str, Any] = {
    "add_help_option": False,
    "context_settings": {"allow_extra_args": True, "ignore_unknown_options": True},
}
"""Leaves the options, --help among them, to the model's own command."""


def train(
    context: typer.Context,
    model: Annotated[str, typer.Argument(help=f"One of: {', '.join(RECIPES)}.", show_default=False)],
) -> None:
    """Train a model. `homebody train MODEL --help` lists its options; a stopped run resumes."""
    if model in ("--help", "-h"):
        typer.echo(context.get_help())
        return
    train_model, kind = load_recipe(model)

    def command(**values: Any) -> None:
        from homebody.training.loop import check_ready  # Needs torch, which `load_recipe` has found.

        settings = checked(kind, values)
        check_ready(settings)
        trained = train_model(settings)
        if trained.figures:  # Only the first of several processes has them.
            figures = ", ".join(f"{name} {value:.4g}" for name, value in trained.figures.items())
            typer.echo(f"Wrote {trained.weights} and its card. Held out: {figures}")

    options = [_option(field) for field in msgspec.structs.fields(kind)]
    command.__signature__ = inspect.Signature(options)  # type: ignore[attr-defined]
    command.__annotations__ = {option.name: option.annotation for option in options}
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command(help=inspect.getdoc(train_model))(command)
    typer.main.get_command(app).main(context.args, prog_name=f"homebody train {model}")


def _option(field: msgspec.structs.FieldInfo) -> inspect.Parameter:
    kind, meta = get_args(field.type)
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=field.default,
        annotation=Annotated[kind, typer.Option(help=meta.description)],
    )
