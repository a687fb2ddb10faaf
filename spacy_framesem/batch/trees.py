"""Add trees to records."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from spacy.language import Language

from ..corpora.records import Record
from ..tokens.records import doc_of_record, trees_of_doc

_FRAME_FACTORIES = ("tree_encoder", "framenet_targets", "frame_classifier", "frame_roles")


def parse_trees(nlp: Language, records: Iterable[Record]) -> Iterator[Record]:
    """The records with `predicted_trees`, over the words of their gold trees where they have some."""
    unneeded = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory in _FRAME_FACTORIES]
    docs = ((doc_of_record(nlp, record), record) for record in records)
    for doc, record in nlp.pipe(docs, as_tuples=True, disable=unneeded):
        yield replace(record, predicted_trees=trees_of_doc(doc))
