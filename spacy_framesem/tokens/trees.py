"""Trees on a Doc: benepar's table of constituents, in character offsets so that it can be saved."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..trees.tree import Phrase, Tree
from .storage import Parts, store, stored, unpack

Table = NDArray[np.int64]

_SLOT = "trees"
_STORED_TYPE = "<i4"


@dataclass(frozen=True, eq=False)
class Forest:
    """All the trees of a Doc. Rows are (start, end, index into `names`), in characters and in preorder."""

    names: Sequence[str]
    phrases: Table
    leaves: Table

    def tree(self, text: str, start: int, end: int, *, offset: int = 0) -> Tree:
        """The tree over the characters from `start` to `end`, where `text` begins at `offset`."""
        leaves, phrases = self.within(start, end)
        first, stop = (
            np.searchsorted(leaves[:, 0], phrases[:, 0]),
            np.searchsorted(leaves[:, 1], phrases[:, 1], "right"),
        )
        return Tree(
            tuple(text[start - offset : end - offset] for start, end, _ in leaves.tolist()),
            tuple(self.names[tag] for tag in leaves[:, 2].tolist()),
            tuple(map(Phrase, first.tolist(), stop.tolist(), [self.names[label] for label in phrases[:, 2].tolist()])),
        )

    def within(self, start: int, end: int) -> tuple[Table, Table]:
        """The leaves and the phrases that lie wholly between two characters."""
        leaves, phrases = (
            table[slice(*table[:, 0].searchsorted([start, end]))] for table in (self.leaves, self.phrases)
        )
        return leaves[leaves[:, 1] <= end], phrases[phrases[:, 1] <= end]


def forest_version(doc: Doc) -> Parts:
    """A value that changes whenever the Doc's trees do, and is empty if it has none."""
    return stored(doc, _SLOT)


def read_forest(doc: Doc) -> Forest | None:
    parts = forest_version(doc)
    return _decode(parts) if parts else None


def write_forest(doc: Doc, forest: Forest) -> None:
    used, labels = np.unique(np.concatenate([forest.phrases[:, 2], forest.leaves[:, 2]]), return_inverse=True)
    table = np.concatenate([forest.phrases, forest.leaves]).astype(_STORED_TYPE)
    table[:, 2] = labels
    store(doc, _SLOT, ([forest.names[label] for label in used.tolist()], len(forest.phrases), table.tobytes()))


def forest_of(trees: Iterable[Tree], places: Sequence[tuple[int, int]]) -> Forest:
    """`places` holds the start and the end of each word of the trees."""
    names: dict[str, int] = {}
    phrases: list[tuple[int, int, int]] = []
    leaves: list[tuple[int, int, int]] = []
    for tree in trees:
        before = len(leaves)
        leaves += [(*places[at], names.setdefault(tag, len(names))) for at, tag in enumerate(tree.tags, before)]
        phrases += [
            (leaves[before + start][0], leaves[before + end - 1][1], names.setdefault(label, len(names)))
            for start, end, label in tree.phrases
        ]
    return Forest(list(names), *(np.array(rows, dtype=np.int64).reshape(-1, 3) for rows in (phrases, leaves)))


@lru_cache(maxsize=2)
def _decode(parts: Parts) -> Forest:
    names: list[str] = []
    phrases, leaves = [], []
    for offset, payload in parts:
        part_names, phrase_count, data = unpack(payload, tuple[list[str], int, bytes])
        table = np.frombuffer(data, _STORED_TYPE).reshape(-1, 3) + np.array([offset, offset, len(names)])
        phrases.append(table[:phrase_count])
        leaves.append(table[phrase_count:])
        names += part_names
    # Columns are what gets searched, so they are kept contiguous.
    return Forest(names, np.asfortranarray(np.concatenate(phrases)), np.asfortranarray(np.concatenate(leaves)))
