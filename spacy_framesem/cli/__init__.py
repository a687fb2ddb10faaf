"""The `framesem` command: read arguments, call, print. A command imports what it needs only once it runs."""

import re
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from .. import __version__
from ..errors import InputError, printable
from . import corpora, grammar, parse, search, training, trees

_RAY_ADDRESS = re.compile(r"auto|local|ray://.+|.+:\d+")
_EXTRA_OPTIONS = {"allow_extra_args": True, "ignore_unknown_options": True}

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for command in (parse.parse, search.search, search.lexicon, trees.trees, corpora.convert, corpora.evaluate):
    app.command()(command)
app.command(context_settings=_EXTRA_OPTIONS)(training.train)
app.command()(training.finetune)
app.command()(training.average)
app.command()(training.distill)
app.command()(training.tune)
app.command()(training.export)
app.command()(trees.parseval)
app.add_typer(grammar.app, name="grammar")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Frame-semantic parsing: who did what to whom, in FrameNet's terms."""


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(_with_ray_address(sys.argv[1:] if arguments is None else arguments), prog_name="framesem")
    except (InputError, OSError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
        print(f"framesem: {printable(cause)}", file=sys.stderr)
        sys.exit(1)


def _with_ray_address(arguments: Sequence[str]) -> list[str]:
    """typer has no option whose value may be left out."""
    pairs = zip(arguments, [*arguments[1:], ""], strict=False)
    return ["--ray=local" if word == "--ray" and not _RAY_ADDRESS.fullmatch(after) else word for word, after in pairs]
