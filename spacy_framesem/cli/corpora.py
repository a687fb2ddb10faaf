"""`framesem convert` and `framesem evaluate`: corpora in, scores out."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from . import options

_DATA_SUFFIXES = (".jsonl", ".conll", ".spacy")


def convert(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="A folder for the corpora, or a .jsonl, .conll or .spacy file for DATA."),
    ],
    data: Annotated[Path | None, typer.Argument(help="JSON Lines, or a .conll or .props file.")] = None,
    framenet: Annotated[
        str | None, typer.Option(help="A release's zip or folder, or framenet_v17 or framenet_v15.")
    ] = None,
    treebank: Annotated[str | None, typer.Option(help="A zip, folder or file of bracketed trees, or masc.")] = None,
    exemplar_share: Annotated[
        float, typer.Option(min=0, max=1, help="Keep this share of each sense's exemplars, shortest first.")
    ] = 1.0,
    language: Annotated[
        str, typer.Option("--lang", help="FrameNet's language. Only English is inflected by rule.")
    ] = "en",
    downloads: Annotated[Path, typer.Option(help="Where a corpus given by name is kept.")] = Path("downloads"),
    force: options.Force = False,
) -> None:
    """Split FrameNet and a treebank into train, dev and test files, or turn annotated data into another format."""
    from ..corpora.convert import convert_corpora
    from ..corpora.download import locate

    if bool(data) == bool(framenet or treebank) or bool(data) != (output.suffix in _DATA_SUFFIXES):
        raise InputError(
            "give --framenet, --treebank or both, with a folder to write; "
            f"or a file of data, with an output that ends in {', '.join(_DATA_SUFFIXES)}"
        )
    if data:
        options.refuse_to_overwrite(output, force, data)
        return _convert_data(data, output)
    if output.is_dir() and any(output.iterdir()):
        options.refuse_to_overwrite(output, force)
    framenet_path, treebank_path = (locate(corpus, downloads) if corpus else None for corpus in (framenet, treebank))
    counts = convert_corpora(
        output, framenet=framenet_path, treebank=treebank_path, exemplar_share=exemplar_share, language=language
    )
    for path, count in counts.items():
        print(f"{count:8} records in {path}")


def _convert_data(data: Path, output: Path) -> None:
    from ..corpora.annotated import read_annotated, write_columns
    from ..corpora.files import written_whole
    from ..corpora.records import write_records

    losses: Counter[str] = Counter()
    records = read_annotated(data, losses)
    if output.suffix == ".jsonl":
        write_records(output, records)
    elif output.suffix == ".conll":
        write_columns(output, records, losses)
    else:
        from ..batch.docbins import write_docs

        with written_whole(output) as draft:
            write_docs(draft, records)
    for what, count in losses.items():
        print(f"Not carried over: {what} ({count})", file=sys.stderr)


def evaluate(
    gold: Annotated[list[Path], typer.Argument(help="JSON Lines or CoNLL, with gold frames or trees.")],
    model: options.Model = None,
    predicted: Annotated[Path | None, typer.Option(help="Score this file's frames, and run no model.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also write the scores as JSON.")] = None,
    force: options.Force = False,
    gpu_id: options.GpuId = -1,
) -> None:
    """Score a pipeline, or a file of predictions, against gold."""
    from ..batch.job import model_folder
    from ..corpora.annotated import read_annotated
    from ..corpora.files import written_whole
    from ..frames.lexicon import pipeline_lexicon
    from ..scoring.report import file_scores, report

    if output:
        options.refuse_to_overwrite(output, force, *gold, *([predicted] if predicted else []))
    records = [record for path in gold for record in read_annotated(path)]
    if predicted:
        scores = file_scores(records, read_annotated(predicted), pipeline_lexicon(model_folder(model)))
    else:
        from ..batch.parser import load_pipeline
        from ..tokens.records import example_of_record

        nlp = load_pipeline(model, gpu_id)
        scores = nlp.evaluate([example_of_record(nlp, record) for record in records])
    print(report(scores))
    if output:
        with written_whole(output) as draft:
            draft.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
