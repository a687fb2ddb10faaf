"""CKY over span scores, batched across sentences."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


def best_spans(scores: Tensor, lengths: Tensor) -> NDArray[np.int64]:
    """The spans of each sentence's best binary tree, as rows (sentence, first word, last word).

    scores: [batch, size, size], by first and last word. lengths: [batch].
    """
    batch, size, _ = scores.shape
    scores = scores.permute(1, 2, 0)
    # Two views of one chart, each laid out so that all the splits of all the spans of a width are one slice.
    by_first = scores.new_zeros(size, size, batch)  # [width - 1, first word]
    by_last = scores.new_zeros(size, size, batch)  # [size - width, last word]
    left_widths = torch.zeros(size, size, batch, dtype=torch.long, device=scores.device)  # Each less 1.
    by_first[0] = by_last[-1] = scores.diagonal().T
    for extra in range(1, size):
        best, left_widths[extra, :-extra] = (by_first[:extra, :-extra] + by_last[-extra:, extra:]).max(0)
        by_first[extra, :-extra] = by_last[-extra - 1, extra:] = best + scores.diagonal(extra).T
    return _trace(left_widths.cpu().numpy(), lengths.cpu().numpy())


def _trace(left_widths: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    level = np.stack([np.arange(len(lengths)), np.zeros_like(lengths), lengths - 1], 1)
    levels = []
    while len(level):
        levels.append(level)
        left = level[level[:, 1] < level[:, 2]]
        right = left.copy()
        sentence, first, last = right.T
        left[:, 2] = first + left_widths[last - first, first, sentence]
        right[:, 1] = left[:, 2] + 1
        level = np.concatenate([left, right])
    return np.concatenate(levels)
