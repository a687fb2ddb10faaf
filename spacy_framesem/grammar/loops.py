"""The inner loops of CKY and of inside-outside, in log space.

A chart has a row for each span and a column for each symbol. The span from `start` up to `end` is the row
`rows[start] + end`.
"""

import math
from typing import Any

import numpy as np
from numba import njit


@njit(cache=True, inline="always")
def _plus(one: float, other: float, summing: bool) -> float:
    high, low = max(one, other), min(one, other)
    return high + math.log1p(math.exp(low - high)) if summing and low > -np.inf else high


@njit(cache=True)
def _follow_chains(cell: Any, targets: Any, sources: Any, weights: Any, summing: bool) -> None:
    arriving = weights + cell[sources]
    for at in range(len(targets)):
        if arriving[at] > -np.inf:
            cell[targets[at]] = _plus(cell[targets[at]], arriving[at], summing)


@njit(cache=True, nogil=True)
def fill_inside(chart: Any, rows: Any, binary: Any, chains: Any, summing: bool) -> None:
    """From the words' own rows to all the rest: the best derivation of each symbol, or the sum of them all."""
    firsts, parents, _, rights, weights = binary
    live_parents, live_rights, live_weights = np.empty_like(parents), np.empty_like(rights), np.empty_like(weights)
    for start in range(len(rows) - 1, -1, -1):
        for middle in range(start + 1, len(rows) + 1):
            left = chart[rows[start] + middle]
            _follow_chains(left, chains[0], chains[1], chains[2], summing)
            live = 0
            for symbol in range(len(left)):
                if left[symbol] > -np.inf:
                    for rule in range(firsts[symbol], firsts[symbol + 1]):
                        live_parents[live], live_rights[live] = parents[rule], rights[rule]
                        live_weights[live] = weights[rule] + left[symbol]
                        live += 1
            for end in range(middle + 1, len(rows) + 1):
                right, whole = chart[rows[middle] + end], chart[rows[start] + end]
                for at in range(live):
                    parent = live_parents[at]
                    whole[parent] = _plus(whole[parent], live_weights[at] + right[live_rights[at]], summing)


@njit(cache=True, nogil=True)
def fill_outside(outside: Any, inside: Any, rows: Any, binary: Any, chains: Any, counts: Any) -> None:
    """From the whole sentence's row to all the rest. Adds each binary rule's expected count to `counts`."""
    firsts, parents, _, rights, weights = binary
    for start in range(len(rows)):
        for middle in range(len(rows), start, -1):
            left = rows[start] + middle
            for end in range(middle + 1, len(rows) + 1):
                right, whole = rows[middle] + end, rows[start] + end
                for symbol in range(inside.shape[1]):
                    if inside[left, symbol] == -np.inf:
                        continue
                    for rule in range(firsts[symbol], firsts[symbol + 1]):
                        around, other = outside[whole, parents[rule]] + weights[rule], rights[rule]
                        if around + inside[right, other] > -np.inf:
                            counts[rule] += math.exp(around + inside[left, symbol] + inside[right, other])
                            outside[left, symbol] = _plus(outside[left, symbol], around + inside[right, other], True)
                            outside[right, other] = _plus(outside[right, other], around + inside[left, symbol], True)
            _follow_chains(outside[left], chains[1], chains[0], chains[2], True)
