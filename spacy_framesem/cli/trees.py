"""`framesem trees` and `framesem parseval`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError, printable
from . import options
from .grammar import grammar_at

if TYPE_CHECKING:
    from ..corpora.records import Record
    from ..trees import Tree


def trees(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="Any input of `parse`, or - for standard input.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .jsonl file gets the input's records with their trees added."),
    ] = None,
    tokenized: Annotated[bool, typer.Option("--tokenized", help="A sentence on each line, split at spaces.")] = False,
    grammar: Annotated[Path | None, typer.Option(help="Parse with this grammar, in place of a pipeline.")] = None,
    force: options.Force = False,
    model: options.Model = None,
    gpu_id: options.GpuId = -1,
) -> None:
    """Print each sentence's constituency tree, in brackets on one line."""
    from tqdm import tqdm

    from ..batch.inputs import format_of
    from ..batch.sentences import texts_of
    from ..corpora.annotated import has_columns, read_annotated
    from ..corpora.records import write_records

    if output:
        options.refuse_to_overwrite(output, force, source)
    if grammar and model:
        raise InputError("give --grammar or --model, not both")
    if output and output.suffix == ".jsonl":
        if not (format_of(source) == "jsonl" or has_columns(source)) or tokenized:
            raise InputError(f"{source}: only JSON Lines and CoNLL can have trees added; write others to a .mrg file")
        write_records(
            output, tqdm(_parsed(read_annotated(source), grammar, model, gpu_id), unit="text", delay=1, mininterval=2)
        )
    elif grammar and tokenized:
        failed: list[str] = []
        _write(_by_grammar(source, grammar, failed), output)
        raise typer.Exit(int(bool(failed)))
    else:
        records = texts_of(source, lines=tokenized)
        parsed = _parsed(map(_with_own_words, records) if tokenized else records, grammar, model, gpu_id)
        _write((tree for record in parsed for tree in record.predicted_trees), output)


def _with_own_words(record: "Record") -> "Record":
    """A flat gold tree fixes a sentence's words."""
    from dataclasses import replace

    from ..trees import Tree

    words = tuple(record.text.split())
    return replace(record, trees=(Tree(words, ("",) * len(words), ()),)) if words else record


def _parsed(records: Iterable["Record"], grammar: Path | None, model: str | None, gpu_id: int) -> Iterator["Record"]:
    from ..batch.parser import load_pipeline
    from ..batch.trees import grammar_pipeline, parse_trees

    return parse_trees(grammar_pipeline(grammar) if grammar else load_pipeline(model, gpu_id), records)


def _by_grammar(source: Path, grammar: Path, failed: list[str]) -> Iterator["Tree"]:
    """A sentence without a parse gets an empty tree, so that the lines stay in step."""
    from ..batch.sentences import tokenized
    from ..corpora.files import located
    from ..grammar import Parser
    from ..trees import Tree

    parser = Parser(grammar_at(grammar))
    for sentence, place in tokenized(source):
        with located(place):
            best = parser.best(sentence)
        if best is None:
            failed.append(place)
            print(f"framesem: {printable(place)}: {parser.why_not(sentence)}", file=sys.stderr)
        yield best.tree if best else Tree((), (), ())


def _write(found: Iterable["Tree"], output: Path | None) -> None:
    from ..corpora.files import written_whole
    from ..trees import write_tree

    lines = (f"{write_tree(tree)}\n" for tree in found)
    if output is None:
        sys.stdout.writelines(lines)
        return
    with written_whole(output) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(lines)


def parseval(
    gold: Path,
    predicted: Path,
    beta: Annotated[float, typer.Option(min=0, help="How many times as much recall counts as precision.")] = 1.0,
    max_words: Annotated[int | None, typer.Option(min=1, help="Score only the sentences up to this length.")] = None,
    by_label: Annotated[bool, typer.Option("--by-label", help="Show each label's scores too.")] = False,
) -> None:
    """Score trees against gold ones, by EVALB's rules."""
    from ..corpora.files import located
    from ..corpora.treebank import clean, load_trees
    from ..scoring.parseval import score_files
    from ..scoring.report import parseval_report

    # A tree that cleaning empties is no sentence, but one that is written empty stands for a failed parse.
    expected, found = (
        [bare for tree in load_trees(path, raw=True) if (bare := clean(tree)).words or not tree.words]
        for path in (gold, predicted)
    )
    with located(predicted):
        print(parseval_report(score_files(expected, found, max_words=max_words), beta=beta, by_label=by_label))
