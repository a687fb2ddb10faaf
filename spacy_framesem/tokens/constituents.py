"""benepar's structure on the Doc, served from our storage so that it survives being saved.

benepar keeps one value, `doc._._constituent_data`, which all of its accessors read, and which
cannot be serialised. Here it becomes a getter and a setter.
"""

from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from benepar.integrations import spacy_extensions
from benepar.integrations.spacy_plugin import PartialConstituentData
from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Token

from ..trees.tree import Phrase, Tree
from .sentences import sentence_starts
from .trees import Forest, forest_of, forest_version, read_forest, write_forest
from .words import spellings_of

_built: WeakKeyDictionary[Doc, tuple[Any, Any]] = WeakKeyDictionary()


def install() -> None:
    Doc.set_extension("_constituent_data", getter=_get, setter=_set, force=True)
    # benepar's own are lambdas, which spaCy cannot send to a spawned worker.
    for name in ("labels", "parse_string", "parent"):
        Token.set_extension(name, getter=partial(_of_token, name), force=True)


def _of_token(name: str, token: Token) -> Any:
    return token.doc[token.i : token.i + 1]._.get(name)


def _get(doc: Doc) -> Any:
    version = (len(doc), forest_version(doc))
    if doc not in _built or _built[doc][0] != version:
        forest = read_forest(doc) or (None if any(spellings_of(doc)) else forest_of([], []))
        _built[doc] = version, _constituent_data(doc, forest) if forest else spacy_extensions.NOT_PARSED_SENTINEL
    return _built[doc][1]


def _constituent_data(doc: Doc, forest: Forest) -> Any:
    """benepar lists every token and every sentence, and gives a unary chain as one row."""
    starts, lengths = doc.to_array([IDX, LENGTH]).astype(np.int64).reshape(-1, 2).T
    first = starts.searchsorted(forest.phrases[:, 0]).tolist()
    stop = (starts + lengths).searchsorted(forest.phrases[:, 1], "right").tolist()
    chains: dict[tuple[int, int], tuple[str, ...]] = {(token, token + 1): () for token in range(len(doc))}
    sentence = sentence_starts(doc).cumsum().tolist()
    for start, end, label in zip(first, stop, forest.phrases[:, 2].tolist(), strict=True):
        if start < end and sentence[start] == sentence[end - 1]:
            chains[start, end] = (*chains.get((start, end), ()), forest.names[label])
    spellings = spellings_of(doc)
    for span in doc.sents:
        # A sentence's top phrase takes in the white space at its edges, so that `sent._.labels` finds it.
        shown = [token.i for token in span if spellings[token.i]] or [span.start]
        top = shown[0], shown[-1] + 1
        chain = chains.pop(top, ())
        if len(shown) == 1:
            chains[top] = ()
        chains[span.start, span.end] = chain
    rows = sorted(chains, key=lambda row: (row[0], -row[1]))
    vocabulary = {chain: index for index, chain in enumerate(dict.fromkeys(chains.values()))}
    data = PartialConstituentData()
    data.starts.append(np.array([start for start, _ in rows], dtype=int))
    data.ends.append(np.array([end for _, end in rows], dtype=int))
    data.labels.append(np.array([vocabulary[chains[row]] for row in rows], dtype=int))
    return data.finalize(doc, tuple(vocabulary))


def _set(doc: Doc, data: Any) -> None:
    """Keep what the stock `benepar` component found. It has put its tags on the tokens."""
    rows = zip(data.starts.tolist(), data.ends.tolist(), data.labels.tolist(), strict=True)
    phrases = tuple(Phrase(start, end, label) for start, end, chain in rows for label in data.label_vocab[chain])
    shown = list(map(bool, spellings_of(doc)))
    tree = Tree(tuple(token.text for token in doc), tuple(token.tag_ for token in doc), phrases).select(shown)
    write_forest(doc, forest_of([tree], [(token.idx, token.idx + len(token)) for token in doc if shown[token.i]]))
