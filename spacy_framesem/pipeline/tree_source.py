"""What every source of trees does alike: find the Docs without any, put trees on them, and score them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDX, TAG
from spacy.tokens import Doc
from spacy.training import Example

from ..scoring.parseval import Parseval
from ..tokens.nodes import covers
from ..tokens.records import doc_of_sentences, trees_of_doc
from ..tokens.trees import Forest, read_forest, write_forest
from ..tokens.words import Words, plain
from .base import Annotator


def unparsed(docs: Sequence[Doc], words: Words) -> list[bool]:
    bounds = pairwise(words.documents)
    return [not covers(read_forest(doc), words.starts[low:high]) for doc, (low, high) in zip(docs, bounds, strict=True)]


def set_trees(doc: Doc, forest: Forest) -> None:
    """Write the trees, and their tags on the tokens that have none, since benepar's accessors read them there."""
    write_forest(doc, forest)
    starts, tags = doc.to_array([IDX, TAG]).T
    if not tags.all():
        used, indices = np.unique(forest.leaves[:, 2], return_inverse=True)
        ours = np.full(len(doc), doc.vocab.strings.add("_SP"), dtype=np.uint64)
        keys = np.array([doc.vocab.strings.add(forest.names[tag]) for tag in used.tolist()], dtype=np.uint64)
        ours[starts.astype(np.int64).searchsorted(forest.leaves[:, 0])] = keys[indices]
        doc.from_array([TAG], np.where(tags, tags, ours))


def score_trees(parser: Annotator, examples: Iterable[Example]) -> dict[str, Any]:
    """Parseval on the gold words, whatever the pipeline's tokenizer made of the text."""
    references = [example.reference for example in examples]
    trees = [tree for doc in references for tree in trees_of_doc(doc)]
    golds = [tree for tree in (tree.select([bool(plain(word)) for word in tree.words]) for tree in trees) if tree.words]
    docs = parser.pipe((doc_of_sentences(references[0].vocab, [tree.words]) for tree in golds), batch_size=2000)
    parseval = Parseval()
    for gold, doc in zip(golds, docs, strict=True):
        parseval.add(gold, trees_of_doc(doc)[0])
    return {
        **parseval.brackets.scores("trees"),
        "tags_acc": parseval.right_tags / parseval.words if parseval.words else None,
    }
