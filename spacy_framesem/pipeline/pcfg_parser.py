"""The `pcfg_parser` component: trees and tags from a probabilistic grammar."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from spacy.tokens import Doc

from ..errors import InputError
from ..grammar import Parser, read_grammar
from ..grammar.files import decode_grammar, encode_grammar
from ..tokens.words import Words
from ..trees.tree import Tree
from .tree_source import OutsideParser

_GRAMMAR_FILE = "grammar"


class PcfgParser(OutsideParser):
    """`grammar` is the path of one. A saved pipeline holds a copy of it."""

    def __init__(self, name: str, grammar: str) -> None:
        self.name = name
        self._path = grammar

    @cached_property
    def parser(self) -> Parser:
        return Parser(read_grammar(self._path))

    def trees(self, docs: Sequence[Doc], words: Words) -> Iterator[Tree]:
        for start, end in pairwise(words.segments.tolist()):
            sentence = words.texts[start:end]
            if (best := self.parser.best(sentence)) is None:
                raise InputError(f"{' '.join(sentence)!r:.80}: {self.parser.why_not(sentence)}")
            yield best.tree

    def to_files(self) -> dict[str, bytes]:
        return {_GRAMMAR_FILE: encode_grammar(self.parser.grammar)}

    def from_files(self, files: Mapping[str, bytes]) -> None:
        self.parser = Parser(decode_grammar(files[_GRAMMAR_FILE].decode()))
