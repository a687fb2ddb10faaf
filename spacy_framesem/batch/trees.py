"""Add trees to records."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from spacy.language import Language

from ..corpora.records import Record
from ..errors import InputError
from ..tokens.records import doc_of_record, trees_of_doc
from ..trees.tree import Tree
from .inputs import find_files, read_items
from .parser import made_by
from .reading import Problem, Reading

_FRAME_FACTORIES = ("tree_encoder", "framenet_targets", "frame_classifier", "frame_roles")


def parse_trees(nlp: Language, records: Iterable[Record]) -> Iterator[Record]:
    """The records with `predicted_trees`, over the words of their gold trees where they have some."""
    if not made_by(nlp, "chart_parser", "benepar_parser", "pcfg_parser", "benepar"):
        raise InputError("the pipeline has no component that makes trees")
    docs = ((doc_of_record(nlp, record), record) for record in records)
    for doc, record in nlp.pipe(docs, as_tuples=True, disable=made_by(nlp, *_FRAME_FACTORIES)):
        yield replace(record, predicted_trees=trees_of_doc(doc))


def records_of(path: Path, *, tokenized: bool) -> Iterator[Record]:
    """Each text of the input. A tokenized sentence comes with a flat tree, which fixes its words."""
    reading = Reading(format="lines" if tokenized else None)
    for item in read_items(find_files([path], reading)[0], reading):
        if isinstance(item, Problem):
            raise InputError(item.message)
        words = tuple(item.text.split()) if tokenized else ()
        yield replace(item, trees=(Tree(words, ("",) * len(words), ()),)) if words else item
