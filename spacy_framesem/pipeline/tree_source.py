"""What every source of trees does alike: find the Docs without any, put trees on them, and score them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDX, TAG
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..scoring.parseval import Parseval
from ..tokens.nodes import covers
from ..tokens.records import doc_of_sentences, trees_of_doc
from ..tokens.sentences import add_sentences
from ..tokens.trees import Forest, forest_of, read_forest, write_forest
from ..tokens.words import Words, plain
from ..trees.tree import Tree
from .base import Annotator


class OutsideParser(Annotator, Pipe):
    """A source of trees that has no use for our encoder."""

    def trees(self, docs: Sequence[Doc], words: Words) -> Iterable[Tree]:
        """One for each segment."""
        raise NotImplementedError

    def annotate(self, docs: Sequence[Doc]) -> None:
        for doc in docs:
            add_sentences(doc)
        wanted = [doc for doc, missing in zip(docs, unparsed(docs, Words.of(docs)), strict=True) if missing]
        words = Words.of(wanted)
        trees: list[list[Tree]] = [[] for _ in wanted]
        for start, tree in zip(words.segments[:-1], self.trees(wanted, words), strict=True):
            trees[words.document_of[start]].append(tree)
        for doc, doc_trees, (low, high) in zip(wanted, trees, pairwise(words.documents), strict=True):
            set_trees(doc, forest_of(doc_trees, [words.span(word, word) for word in range(low, high)]))

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return score_trees(self, examples)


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
        doc.from_array([TAG], np.where(tags, tags, ours))  # type: ignore[arg-type]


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
