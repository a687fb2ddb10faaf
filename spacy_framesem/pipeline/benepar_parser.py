"""The `benepar_parser` component: trees and tags from any benepar model."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

from benepar.integrations.downloader import locate_model
from spacy.tokens import Doc

from ..tokens.words import Words
from ..trees.labels import CHAIN
from ..trees.tree import Phrase, Tree
from .base import read_files, write_files
from .benepar_loading import load_parser
from .tree_source import OutsideParser

SUBBATCH_PIECES = 1000
_CHECKPOINT = "checkpoint.pt"  # The name under which a model of one file is saved.


@dataclass
class _Sentence:
    """What benepar's parser reads."""

    words: list[str]
    space_after: list[bool]
    tree: None = None


class BeneparParser(OutsideParser):
    """`model` is the name of an installed benepar model, or its path. A saved pipeline holds a copy of it."""

    def __init__(self, name: str, model: str) -> None:
        self.name = name
        self._model = model
        self._parser: Any = None
        self._files: Mapping[str, bytes] | None = None

    @property
    def path(self) -> Path:
        try:
            return Path(locate_model(self._model))
        except LookupError:
            raise OSError(
                f"No benepar model '{self._model}' is installed. Give the path of one, or download it: "
                f"python -c \"import benepar; benepar.download('{self._model}')\""
            ) from None

    @property
    def parser(self) -> Any:
        if self._parser is None:
            self._parser = load_parser(self.path)
        return self._parser

    def trees(self, docs: Sequence[Doc], words: Words) -> Iterator[Tree]:
        segments = list(pairwise(words.segments.tolist()))
        spaced = (words.starts[1:] != words.ends[:-1]).tolist()
        sentences = [
            _Sentence(self._fitted(words.texts[start:end]), [*spaced[start : end - 1], False])
            for start, end in segments
        ]
        parses = (
            self.parser.parse(sentences, return_compressed=True, subbatch_max_tokens=SUBBATCH_PIECES)
            if sentences
            else []
        )
        for (start, end), parse in zip(segments, parses, strict=True):
            own_tags = [
                docs[words.document_of[start]][token].tag_ or "XX" for token in words.tokens[start:end].tolist()
            ]
            yield self._tree(parse, words.texts[start:end], own_tags)

    def _fitted(self, words: list[str]) -> list[str]:
        """Words that benepar cannot fail on: each has a piece, and together they fit its encoder."""
        tokenizer = getattr(self.parser.retokenizer, "tokenizer", None)
        if tokenizer is None:
            return words
        room = min(tokenizer.model_max_length, 512) - 4
        counts = [len(ids) for ids in tokenizer(words, add_special_tokens=False, verbose=False)["input_ids"]]
        most = max(counts)
        while sum(min(count, most) for count in counts) > room and most > 1:
            most = max(1, most * 3 // 4)
        return [word if 0 < count <= most else "x" for word, count in zip(words, counts, strict=True)]

    def _tree(self, parse: Any, words: Sequence[str], own_tags: Sequence[str]) -> Tree:
        chains = self.parser.decoder.label_from_index
        rows = zip(parse.starts.tolist(), parse.ends.tolist(), parse.labels.tolist(), strict=True)
        phrases = [
            Phrase(start, end, label) for start, end, chain in rows for label in chains[chain].split(CHAIN) if label
        ]
        tags = own_tags if parse.tags is None else [self.parser.tag_from_index[tag] for tag in parse.tags.tolist()]
        return Tree(tuple(words), tuple(tags), tuple(phrases))

    def to_files(self) -> dict[str, bytes]:
        if self._files is not None:
            return dict(self._files)
        return read_files(self.path) if self.path.is_dir() else {_CHECKPOINT: self.path.read_bytes()}

    def from_files(self, files: Mapping[str, bytes]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            write_files(Path(folder), files)
            self._parser = load_parser(Path(folder, _CHECKPOINT if _CHECKPOINT in files else ""))
        self._files = files

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        checkpoint = Path(path, _CHECKPOINT)
        self._model, self._parser, self._files = (
            str(checkpoint.resolve() if checkpoint.exists() else Path(path).resolve()),
            None,
            None,
        )
        return self
