"""Between records and Docs."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from spacy.attrs import IDX, SENT_START
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import get_words_and_spaces
from spacy.vocab import Vocab

from ..corpora.files import located
from ..corpora.records import Record
from ..errors import InputError
from ..trees.places import find_words
from ..trees.tree import Tree
from .frames import mark_complete, write_frames
from .sentences import set_sentences
from .trees import forest_of, read_forest, write_forest


def doc_of_sentences(vocab: Vocab, sentences: Sequence[Sequence[str]], text: str | None = None) -> Doc:
    """A Doc with just these words and these sentences."""
    words = [word for sentence in sentences for word in sentence]
    try:
        tokens, spaces = get_words_and_spaces(words, " ".join(words) if text is None else text)
    except ValueError:
        raise InputError("the words of the trees are not those of the text") from None
    starts = iter([at == 0 for sentence in sentences for at in range(len(sentence))])
    sent_starts: list[bool | int | None] = [False if token.isspace() else next(starts) for token in tokens]
    return Doc(vocab, words=tokens, spaces=spaces, sent_starts=sent_starts)


def doc_of_record(nlp: Language, record: Record) -> Doc:
    """The record's text, in the words of its gold trees if it has any, and with nothing to predict set."""
    if not record.trees:
        return nlp.make_doc(record.text)
    places = iter(find_words(record.trees, record.text))
    sentences = [[record.text[slice(*next(places))] for _ in tree.words] for tree in record.trees]
    return doc_of_sentences(nlp.vocab, sentences, record.text)


def example_of_record(nlp: Language, record: Record) -> Example:
    with located(record.place):
        predicted = doc_of_record(nlp, record)
        reference = predicted.copy()
        write_trees(reference, record.trees, record.text)
        write_trees(predicted, record.predicted_trees, record.text)
    if record.frames is not None:
        write_frames(reference, record.frames)
    if record.complete:
        mark_complete(reference)
    return Example(predicted, reference)


def write_trees(doc: Doc, trees: Sequence[Tree], text: str) -> None:
    """A Doc without sentences gets one for each tree."""
    if not trees:
        return
    places = find_words(trees, text)
    write_forest(doc, forest_of(trees, places))
    firsts = accumulate(len(tree.words) for tree in trees[:-1])
    if not doc.has_annotation(SENT_START):
        set_sentences(doc, np.isin(doc.to_array(IDX), [0, *(places[at][0] for at in firsts if at < len(places))]))


def trees_of_doc(doc: Doc) -> tuple[Tree, ...]:
    """One tree for each sentence that has a word."""
    forest = read_forest(doc)
    if forest is None:
        return ()
    text = doc.text
    trees = (forest.tree(text, sentence.start_char, sentence.end_char) for sentence in doc.sents)
    return tuple(tree for tree in trees if tree.words)
