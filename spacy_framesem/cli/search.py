"""`framesem search` and `framesem lexicon`, which need no model."""

from pathlib import Path
from typing import Annotated

import typer

from . import options


def search(
    results: Annotated[list[Path], typer.Argument(help="The .jsonl or .spacy files of a finished run.")],
    output: options.Output = None,
    force: options.Force = False,
    model: Annotated[
        str | None, typer.Option(help="The pipeline that made the results, if it has frames of its own.")
    ] = None,
    min_score: options.MinScore = 0.0,
    frames: options.Frames = None,
    inherited: options.Inherited = False,
    roles: options.Roles = None,
    negated: options.Negated = None,
    patterns: options.Patterns = None,
) -> None:
    """Filter a finished run, or with no filter just write it in another format."""
    from ..batch.destination import Destination
    from ..batch.job import Job
    from ..batch.reading import Reading
    from ..batch.run import run

    job = Job(model, min_score=min_score, patterns=options.patterns_of(frames, inherited, roles, negated, patterns))
    destination = Destination(output, force, filtered=bool(job.patterns))
    options.exit_for(run(results, Reading(with_frames=True), job.searcher(), destination))


def lexicon(
    query: Annotated[
        list[str], typer.Argument(help="A word, a lexical unit, a frame's name or words of a definition.")
    ],
    model: options.Model = None,
) -> None:
    """Look up a word's frames, or a frame's definition, roles, words and relatives."""
    from ..batch.job import model_folder
    from ..results.lookup import lookup

    print(lookup(" ".join(query), model_folder(model)))
