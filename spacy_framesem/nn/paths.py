"""Sums of constituent encodings along the paths of a tree (equation 1)."""

from typing import NamedTuple

import torch
from torch import Tensor

from .batches import Graph
from .layers import rows


class Routes(NamedTuple):
    """How each node is joined to a reference leaf. Both are [rows, nodes of the row], in flat nodes.

    meeting: the lowest node above both.
    branch: the highest node above this one that is not above the leaf; the node itself if it is above the leaf.
    """

    meeting: Tensor
    branch: Tensor


def sums_to_root(nodes: Tensor, graph: Graph) -> Tensor:
    """nodes: [nodes, width]. Each round doubles the stretch of path that a node has summed."""
    nowhere = len(nodes)
    above = graph.parents.masked_fill(graph.parents == torch.arange(nowhere, device=nodes.device), nowhere)
    above = torch.cat([above, above.new_full((1,), nowhere)])
    sums = torch.cat([nodes, nodes.new_zeros(1, nodes.shape[1])])
    for _ in range(graph.depth.bit_length()):
        sums = sums + rows(sums, above)
        above = above[above]
    return sums[:-1]


def find_routes(graph: Graph, positions: Tensor, word: Tensor) -> Routes:
    """positions: [rows, nodes of the row], one tree in preorder. word: [rows], the reference word."""

    def above_word(nodes: Tensor) -> Tensor:
        return (graph.starts[nodes] <= word[:, None]) & (word[:, None] < graph.ends[nodes])

    # In preorder, a node's branch is the latest node so far that hangs from the reference word's spine.
    branch = (positions * above_word(graph.parents[positions])).cummax(1).values
    return Routes(torch.where(above_word(branch), branch, graph.parents[branch]), branch)


def path_sums(nodes: Tensor, to_root: Tensor, sources: Tensor, meeting: Tensor, leaf: Tensor) -> Tensor:
    """The sum [rows, size, width] from each of `sources` [rows, size] through `meeting` to `leaf` [rows]."""
    return rows(to_root, sources) + rows(to_root, leaf)[:, None] - 2 * rows(to_root, meeting) + rows(nodes, meeting)
