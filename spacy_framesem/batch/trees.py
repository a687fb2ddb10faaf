"""Add trees to records."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import spacy
from spacy.language import Language

from ..corpora.records import Record
from ..errors import InputError
from ..tokens.records import doc_of_record, trees_of_doc
from .parser import made_by

_FRAME_FACTORIES = ("tree_encoder", "framenet_targets", "frame_classifier", "frame_roles")


def parse_trees(nlp: Language, records: Iterable[Record]) -> Iterator[Record]:
    """The records with `predicted_trees`, over the words of their gold trees where they have some."""
    if not made_by(nlp, "chart_parser", "benepar_parser", "pcfg_parser", "benepar"):
        raise InputError("the pipeline has no component that makes trees")
    docs = ((doc_of_record(nlp, record), record) for record in records)
    for doc, record in nlp.pipe(docs, as_tuples=True, disable=made_by(nlp, *_FRAME_FACTORIES)):
        yield replace(record, predicted_trees=trees_of_doc(doc))


def grammar_pipeline(grammar: Path) -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("pcfg_parser", config={"grammar": str(grammar)})
    return nlp
