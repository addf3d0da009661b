"""The `homebody` command. Each subcommand imports what it needs when it runs, so that --help is quick."""

import sys

import typer

from homebody.cli import data, train
from homebody.core.errors import HomebodyError

app = typer.Typer(
    help="Home robots that follow written instructions.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(data.app, name="data")
app.command(**train.COMMAND_SETTINGS)(train.train)


def main() -> None:
    try:
        app(prog_name="homebody")
    except (HomebodyError, OSError) as error:
        sys.exit(f"homebody: {' '.join(str(error).splitlines())}")
    except SystemExit as exit_request:
        if exit_request.code == 130:  # Typer's silent answer to Ctrl-C.
            typer.echo("homebody: interrupted.", err=True)
        raise
