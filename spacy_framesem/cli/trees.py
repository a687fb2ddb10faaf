"""`framesem trees`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from . import options


def trees(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="Any input of `parse`, or - for standard input.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .jsonl file gets the input's records with their trees added."),
    ] = None,
    tokenized: Annotated[bool, typer.Option("--tokenized", help="A sentence on each line, split at spaces.")] = False,
    force: options.Force = False,
    model: options.Model = None,
    gpu_id: options.GpuId = -1,
) -> None:
    """Print each sentence's constituency tree, in brackets on one line."""
    from tqdm import tqdm

    from ..batch.inputs import format_of
    from ..batch.parser import load_pipeline
    from ..batch.trees import parse_trees, records_of
    from ..corpora.files import written_whole
    from ..corpora.records import read_records, write_records
    from ..trees.brackets import write_tree

    if output:
        options.refuse_to_overwrite(output, force, source)
    for_training = output is not None and output.suffix == ".jsonl"
    if for_training and format_of(source) != "jsonl":
        raise InputError(f"{source}: only a .jsonl file can have trees added; write other inputs' trees to a .mrg file")
    records = read_records(source) if for_training else records_of(source, tokenized=tokenized)
    parsed = parse_trees(load_pipeline(model, gpu_id), records)
    if output is None:
        for record in parsed:
            print(*map(write_tree, record.predicted_trees), sep="\n", end="\n" if record.predicted_trees else "")
    elif for_training:
        write_records(output, tqdm(parsed, unit="text", delay=1, mininterval=2))
    else:
        with written_whole(output) as draft, draft.open("w", encoding="utf-8") as file:
            file.writelines(f"{write_tree(tree)}\n" for record in parsed for tree in record.predicted_trees)
