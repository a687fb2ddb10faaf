"""A constituency tree, held flat so that no operation on it recurses."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, compress
from typing import NamedTuple

ROOT = "TOP"
ROOT_LABELS = {"", ROOT, "ROOT"}  # What treebanks call the node above the sentence.


class Phrase(NamedTuple):
    """A constituent over the words from `start` up to, but not including, `end`."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Tree:
    """`phrases` are in preorder. The root above them (TOP) is implied."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    phrases: tuple[Phrase, ...]

    def select(self, keep: Sequence[bool]) -> "Tree":
        """The tree with only the words to keep, and the phrases that still hold a word."""
        kept = [0, *accumulate(keep)]
        phrases = (Phrase(kept[start], kept[end], label) for start, end, label in self.phrases)
        return Tree(
            tuple(compress(self.words, keep)),
            tuple(compress(self.tags, keep)),
            tuple(phrase for phrase in phrases if phrase.start < phrase.end),
        )
