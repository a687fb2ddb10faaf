"""spaCy's .spacy files, in and out."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..corpora.records import Record, to_json
from ..errors import InputError
from ..tokens.frames import frames_version, is_complete, write_frames
from ..tokens.passage import FIELDS_KEY, MODEL_KEY, DocPassage
from ..tokens.records import example_of_record, write_trees
from ..tokens.sentences import add_sentences
from .reading import Item, Reading, attempt


def read_docs(file: IO[bytes], name: str, reading: Reading) -> Iterator[Item]:
    try:
        docs = DocBin().from_bytes(file.read()).get_docs(spacy.vocab.Vocab())
    except (ValueError, KeyError, TypeError):
        raise InputError("not a .spacy file, or a damaged one") from None
    return (attempt(_record, doc, f"{name}: Doc {number}", reading) for number, doc in enumerate(docs, 1))


def _record(doc: Doc, place: str, reading: Reading) -> Record:
    record = DocPassage.of(doc).to_record()
    frames = record.frames if frames_version(doc) else None
    return reading.of_doc(replace(record, frames=frames, complete=is_complete(doc), doc=doc.to_bytes(), place=place))


def write_docs(path: Path, records: Iterable[Record]) -> None:
    """Each record's own Doc, or else one that spaCy's English tokenizer makes."""
    nlp = spacy.blank("en")
    docs = DocBin(store_user_data=True)
    for record in records:
        docs.add(_doc(nlp, record))
    docs.to_disk(path)


def _doc(nlp: Language, record: Record) -> Doc:
    if record.doc:
        doc = Doc(nlp.vocab).from_bytes(record.doc)
    else:
        nlp.max_length = max(nlp.max_length, len(record.text))
        doc = example_of_record(nlp, record).reference
        write_trees(doc, () if record.trees else record.predicted_trees, record.text)
        add_sentences(doc)
    if record.frames is not None:
        write_frames(doc, record.frames)
    doc.user_data.update({FIELDS_KEY: json.loads(to_json(record.extra)), MODEL_KEY: record.model})
    return doc
