"""Gather sentences of like length into padded groups."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.api import get_current_ops

from ..nn.batches import Group

Indices = NDArray[np.int64]

GPU_FACTOR = 32


def scaled(budget: int) -> int:
    """A CPU is fastest on groups that fit its cache, and a GPU on as few groups as possible."""
    return budget * GPU_FACTOR if get_current_ops().device_type == "gpu" else budget


def by_length(lengths: Indices, budget: int) -> Iterator[Indices]:
    """Split rows into groups, each of at most the scaled `budget` of cells once padded to its longest row."""
    budget = scaled(budget)
    order = np.argsort(-lengths, kind="stable")
    done = 0
    while done < len(order):
        longest = int(lengths[order[done]])
        rows = order[done : done + max(1, budget // longest)]
        if len(rows) * longest > budget // 8:  # Padding a small group costs less than another pass.
            rows = rows[lengths[rows] * 5 >= longest * 3]
        yield rows
        done += len(rows)


def group_of(bounds: Indices, rows: Indices) -> Group:
    """The group whose rows are the ranges `bounds[row]` to `bounds[row + 1]`, padded with their last position."""
    lengths = bounds[rows + 1] - bounds[rows]
    positions = bounds[rows, None] + np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
    return Group(positions, lengths)


def unpadded(group: Group) -> NDArray[np.bool_]:
    return np.arange(group.positions.shape[1]) < group.lengths[:, None]


def segment_groups(bounds: Indices, rows: Indices, budget: int) -> list[Group]:
    return [group_of(bounds, rows[some]) for some in by_length(np.diff(bounds)[rows], budget)]


def padded(rows: Sequence[Sequence[int]], fill: int) -> Any:
    """The rows as a matrix of at least one column."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    matrix = np.full((len(rows), lengths.max(initial=1)), fill)
    matrix[np.arange(matrix.shape[1]) < lengths[:, None]] = np.fromiter(chain.from_iterable(rows), np.int64)
    return matrix
