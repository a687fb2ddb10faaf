"""`framesem parse`."""

import io
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..corpora.files import ENCODING
from ..errors import InputError
from . import options

_INPUT, _RUN = "Input", "Long runs"
Format = Literal["txt", "lines", "jsonl", "csv", "tsv", "xlsx", "parquet", "spacy"]


def parse(
    inputs: Annotated[
        list[Path] | None, typer.Argument(help="Files and folders. Standard input if there are none.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="Parse this one text.")] = None,
    output: options.Output = None,
    force: options.Force = False,
    model: options.Model = None,
    beside: Annotated[
        str | None, typer.Option("--with", help="A spaCy pipeline to run first, for entities and lemmas.")
    ] = None,
    given: Annotated[Literal["targets", "frames"] | None, typer.Option(help="Keep these from the input.")] = None,
    trees: Annotated[bool, typer.Option("--trees", help="Put the trees in the JSON Lines too.")] = False,
    text_column: Annotated[
        str, typer.Option(help="The column or field with the text.", rich_help_panel=_INPUT)
    ] = "text",
    id_column: Annotated[
        str | None, typer.Option(help="The column or field to use as the ID.", rich_help_panel=_INPUT)
    ] = None,
    encoding: Annotated[
        str, typer.Option(help="Such as cp1252 or utf-16.", show_default="UTF-8", rich_help_panel=_INPUT)
    ] = ENCODING,
    input_format: Annotated[
        Format | None,
        typer.Option(help="In place of the extension. lines: a text on each line.", rich_help_panel=_INPUT),
    ] = None,
    min_score: options.MinScore = 0.0,
    frames: options.Frames = None,
    inherited: options.Inherited = False,
    roles: options.Roles = None,
    negated: options.Negated = None,
    patterns: options.Patterns = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a stopped run.", rich_help_panel=_RUN)] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes to divide the cores among.", rich_help_panel=_RUN)
    ] = None,
    gpu_id: options.GpuId = -1,
    ray: Annotated[
        str | None,
        typer.Option(metavar="[ADDRESS]", help="Run on a Ray cluster, or on a new local one.", rich_help_panel=_RUN),
    ] = None,
) -> None:
    """Find the frames and roles in texts."""
    from ..batch.destination import Destination
    from ..batch.inputs import STANDARD_INPUT
    from ..batch.job import Job
    from ..batch.reading import Reading
    from ..batch.run import run
    from ..batch.workers import parse_here, parse_in_workers

    if text is not None and (inputs or given):
        raise InputError("--text goes with neither input files nor --given")
    if text is None and not inputs and sys.stdin.isatty():
        raise InputError('nothing to parse: name a file or a folder, or give --text "..."')
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError:
        raise InputError(f"unknown --encoding {encoding!r}") from None
    wanted = options.patterns_of(frames, inherited, roles, negated, patterns)
    destination = Destination(output, force, resume, filtered=bool(wanted))
    job = Job(
        model, beside, given, min_score, wanted, trees or destination.format == "html", destination.format == "spacy"
    )
    job.check()
    reading = Reading(text_column, id_column, encoding, input_format, with_frames=bool(given))
    mapper = partial(parse_here, job=job, gpu_id=gpu_id)
    if ray:
        from ..batch.cluster import parse_on_ray

        mapper = partial(parse_on_ray, job=job, gpu_id=gpu_id, workers=workers, address=ray)
    elif workers and workers > 1:
        mapper = partial(parse_in_workers, job=job, gpu_id=gpu_id, workers=workers)
    source = inputs or [STANDARD_INPUT] if text is None else Reading().record_of_text(text, "--text")
    options.exit_for(run(source, reading, mapper, destination, job))
