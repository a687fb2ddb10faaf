"""The trees of a batch of Docs as one table of nodes, with one tree for each segment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from .trees import Forest, Table, read_forest
from .words import Words

UNKNOWN, ROOT = range(2)


@dataclass(frozen=True, eq=False)
class Nodes:
    """Nodes in preorder, with a root above each segment and each word's tag as a leaf.

    labels, starts, ends, parents: [nodes]; starts and ends are in words, and a root is its own parent.
    leaves: [words], each word's node.
    trees: [segments + 1], each tree's first node.
    parsed: [docs], whether the Doc has trees for all of its words.
    """

    labels: Table
    starts: Table
    ends: Table
    parents: Table
    leaves: Table
    trees: Table
    depth: int
    parsed: list[bool]

    @classmethod
    def of(cls, docs: Sequence[Doc], words: Words, labels: Mapping[str, int]) -> "Nodes":
        phrases, tags, parsed = read_tables(docs, words, labels)
        steps = np.arange(len(words.texts))
        roots = np.column_stack([words.segments[:-1], words.segments[1:], np.full(len(words.segments) - 1, ROOT)])
        table = np.concatenate([roots, phrases, np.column_stack([steps, steps + 1, tags])])
        order = np.lexsort((-table[:, 1], table[:, 0]))  # Stable, so a unary chain keeps its order.
        starts, ends, node_labels = table[order].T.copy()
        count = len(order)
        nodes = np.arange(count)
        depths = nodes - np.sort(ends).searchsorted(starts, "right")
        # A node's parent is the latest node before it that is one level up.
        by_level = np.sort(depths * count + nodes)
        parents = np.where(
            depths > 0, by_level[by_level.searchsorted((depths - 1) * count + nodes) - 1] % max(count, 1), nodes
        )
        leaves = np.flatnonzero(order >= count - len(steps))
        trees = np.append(np.flatnonzero(depths == 0), count)
        return cls(node_labels, starts, ends, parents, leaves, trees, int(depths.max(initial=0)), parsed)


def read_tables(docs: Sequence[Doc], words: Words, labels: Mapping[str, int]) -> tuple[Table, Table, list[bool]]:
    """The phrases (start, end, label) that lie within a segment, each word's tag, and which Docs are parsed."""
    phrases = [np.zeros((0, 3), dtype=np.int64)]
    tags = np.full(len(words.texts), UNKNOWN)
    parsed = []
    for document, doc in enumerate(docs):
        low, high = words.documents[document : document + 2]
        starts, ends = words.starts[low:high], words.ends[low:high]
        forest = read_forest(doc)
        parsed.append(covers(forest, starts))
        if forest and parsed[-1] and high > low:
            ids = np.array([labels.get(name, UNKNOWN) for name in forest.names])
            tags[low:high] = ids[forest.leaves[forest.leaves[:, 0].searchsorted(starts, "right") - 1, 2]]
            first, stop = starts.searchsorted(forest.phrases[:, 0]), ends.searchsorted(forest.phrases[:, 1], "right")
            phrases.append(np.column_stack([first + low, stop + low, ids[forest.phrases[:, 2]]]))
    table = np.concatenate(phrases)
    table = table[table[:, 0] < table[:, 1]]
    return table[words.segment_of[table[:, 0]] == words.segment_of[table[:, 1] - 1]], tags, parsed


def covers(forest: Forest | None, starts: Table) -> bool:
    """Whether there is a leaf at each of the characters."""
    if forest is None or not len(forest.leaves):
        return not len(starts)
    leaves = forest.leaves[forest.leaves[:, 0].searchsorted(starts, "right") - 1]
    return bool(((leaves[:, 0] <= starts) & (starts < leaves[:, 1])).all())
