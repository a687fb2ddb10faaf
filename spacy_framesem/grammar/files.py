"""A grammar's file: NLTK's notation if it was written by hand, and JSON if it comes from a treebank."""

import warnings
from pathlib import Path
from typing import Annotated

import msgspec

from ..corpora.files import located, read_text, written_whole
from ..errors import InputError
from .notation import grammar_from_text, grammar_to_text
from .rules import Event, Grammar, Rule, Shape

FORMAT_VERSION = 1


class _Version(msgspec.Struct):
    framesem_grammar: int


class _Stored(_Version):
    start: str
    shape: Shape
    rules: list[tuple[Rule, Annotated[float, msgspec.Meta(ge=0)]]]
    events: list[tuple[Event, Annotated[int, msgspec.Meta(gt=0)]]] | None


def read_grammar(path: str | Path, *, normalize: bool = False) -> Grammar:
    """Warns of each symbol whose weights do not sum to 1, unless `normalize` has made them."""
    with located(path):
        grammar = decode_grammar(read_text(Path(path)))
    grammar = grammar.normalized() if normalize else grammar
    for complaint in () if grammar.shape else grammar.complaints():
        warnings.warn(f"{path}: {complaint}", stacklevel=2)
    return grammar


def write_grammar(path: str | Path, grammar: Grammar) -> None:
    with written_whole(Path(path)) as draft:
        draft.write_bytes(encode_grammar(grammar))


def decode_grammar(text: str) -> Grammar:
    if not text.lstrip().startswith("{"):
        return grammar_from_text(text)
    try:
        if (version := msgspec.json.decode(text, type=_Version).framesem_grammar) > FORMAT_VERSION:
            raise InputError(f"the grammar has format {version}: upgrade spacy-framesem to read it")
        stored = msgspec.json.decode(text, type=_Stored)
    except msgspec.DecodeError as error:
        raise InputError(f"not a grammar, or a damaged one ({error})") from None
    return Grammar(stored.start, dict(stored.rules), stored.shape, dict(stored.events) if stored.events else None)


def encode_grammar(grammar: Grammar) -> bytes:
    if grammar.shape is None:
        return grammar_to_text(grammar).encode()
    events = list(grammar.events.items()) if grammar.events else None
    stored = _Stored(FORMAT_VERSION, grammar.start, grammar.shape, list(grammar.rules.items()), events)
    return msgspec.json.encode(stored, order="deterministic")
