"""The inputs that several networks share.

Vectors are flat: all the words of a batch, sentence after sentence, are the rows of one matrix, and
so are all the tree nodes. A network gathers padded groups of sentences of like length from them.
"""

from typing import Any, NamedTuple

from torch import Tensor


class Group(NamedTuple):
    """positions: [rows, size], into the flat words or nodes, padded with valid ones. lengths: [rows]."""

    positions: Any
    lengths: Any


class Graph(NamedTuple):
    """The trees of a batch, in preorder. Part-of-speech tags are the leaves.

    labels, starts, ends: [nodes], the latter two in flat words.
    parents: [nodes]; a root is its own parent.
    leaves, tags: [words], each word's node and its label.
    depth: the most nodes above any leaf.
    """

    labels: Tensor
    starts: Tensor
    ends: Tensor
    parents: Tensor
    leaves: Tensor
    tags: Tensor
    depth: int


class Syntax(NamedTuple):
    """
    words: [words, width], e of equation 2.
    rooted: [words, width], a of equation 2.
    nodes: [nodes, node width], the constituent encodings c; of width 0 without a GCN.
    to_root: [nodes, node width], each node's path sum to its root.
    """

    words: Tensor
    rooted: Tensor
    nodes: Tensor
    to_root: Tensor
