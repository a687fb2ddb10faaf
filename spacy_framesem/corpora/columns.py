"""What CoNLL's formats share: a word on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .files import read_text


class Block(NamedTuple):
    lines: list[str]
    place: str

    def columns(self, separator: str | None) -> list[tuple[str, ...]]:
        rows = [line.split(separator) for line in self.lines]
        for at, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise InputError(f"word {at} of this sentence has {len(row)} columns, and word 1 has {len(rows[0])}")
        return list(zip(*rows, strict=True))


def read_blocks(path: Path) -> Iterator[Block]:
    lines = enumerate((line.strip("\x1a \t") for line in re.split(r"\r\n?|\n", read_text(path))), 1)
    for filled, group in groupby(lines, lambda item: bool(item[1])):
        if filled:
            numbers, texts = zip(*group, strict=True)
            yield Block(list(texts), f"{path}: line {numbers[0]}")


def word_places(words: Sequence[str]) -> list[tuple[int, int]]:
    """The characters of each word, once the words are joined by spaces."""
    return [
        (end - len(word) - 1, end - 1) for word, end in zip(words, accumulate(len(w) + 1 for w in words), strict=True)
    ]
