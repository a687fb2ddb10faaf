"""A span-scoring constituency parser and tagger, in the manner of Kitaev and Klein (2018)."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from .batches import Group
from .cky import best_spans
from .layers import Dropout, Head, feed_forward, length_mask, product, rows
from .threads import side_by_side


class GoldTrees(NamedTuple):
    """spans: [phrases, 3], each a row of the group, a first and a last word. labels: [phrases]. tags: [rows, size].

    A label or tag that is not in the inventory is -1.
    """

    spans: Tensor
    labels: Tensor
    tags: Tensor


class ParsedTrees(NamedTuple):
    """As GoldTrees, in no order."""

    spans: NDArray[np.int64]
    labels: NDArray[np.int64]
    tags: NDArray[np.int64]


class ChartCKY(Head):
    """Scores whether each span is a constituent, decodes with CKY, and labels only the spans that it keeps."""

    def __init__(
        self,
        *,
        input_width: int,
        labels: int,
        tags: int,
        width: int,
        span_width: int,
        dropout: float,
        loss_weight: float,
    ) -> None:
        super().__init__()
        self.loss_weight = loss_weight
        self.dropout = Dropout(dropout)
        self.fence = nn.Linear(2 * input_width, width)
        self.edges = nn.Linear(width, 4 * span_width)
        self.span = nn.Linear(span_width, 1)
        self.label = feed_forward(2 * width, width, labels, dropout=dropout)
        self.tag = feed_forward(input_width, width, tags, dropout=dropout)
        nn.init.constant_(self.span.bias, -2.0)

    def loss(self, vectors: Tensor, groups: Sequence[Group], golds: Sequence[GoldTrees]) -> Tensor:
        total = vectors.new_zeros((), dtype=torch.float)
        for group, gold in zip(groups, golds, strict=True):
            fences, scores, tags = self._score(vectors, group)
            mask = length_mask(group.lengths, scores.shape[1])
            valid = mask[:, None, :].expand_as(scores).triu()
            truth = torch.zeros_like(scores).index_put_(gold.spans.unbind(1), scores.new_ones(()))
            total += functional.binary_cross_entropy_with_logits(scores[valid], truth[valid], reduction="sum")
            for logits, labels in ((self._label(fences, gold.spans), gold.labels), (tags[mask], gold.tags[mask])):
                total += functional.cross_entropy(logits.float(), labels, ignore_index=-1, reduction="sum")
        return self.loss_weight * total

    def predict(self, vectors: Tensor, groups: Sequence[Group]) -> list[ParsedTrees]:
        return side_by_side(partial(self._parse, vectors), groups, vectors.device)

    def _parse(self, vectors: Tensor, group: Group) -> ParsedTrees:
        fences, scores, tags = self._score(vectors, group)
        # A span that scores under 0 only binarises the tree, and the whole sentence is always a constituent.
        spans = torch.as_tensor(best_spans(scores.relu(), group.lengths), device=scores.device)
        row, first, last = spans.unbind(1)
        spans = spans[(scores[row, first, last] > 0) | (last - first + 1 == group.lengths[row])]
        found = spans, self._label(fences, spans).argmax(-1), tags.argmax(-1)
        return ParsedTrees(*(tensor.cpu().numpy() for tensor in found))

    def _score(self, vectors: Tensor, group: Group) -> tuple[Tensor, Tensor, Tensor]:
        """The fenceposts [rows, size + 1, width], the spans' scores [rows, size, size] and the tags' scores."""
        size = group.positions.shape[1]
        words = self.dropout(rows(vectors, group.positions).float()) * length_mask(group.lengths, size)[..., None]
        padded = functional.pad(words, (0, 0, 1, 1))
        fences = self.dropout(functional.gelu(self.fence(torch.cat([padded[:, :-1], padded[:, 1:]], -1))))
        opens, opens_with, closes, closes_with = self.edges(fences).chunk(4, -1)
        added = self.span((opens[:, :-1, None] + closes[:, None, 1:]).relu_()).squeeze(-1)
        multiplied = product(opens_with[:, :-1], closes_with[:, 1:].mT)
        return fences, added.float() + multiplied / opens.shape[-1] ** 0.5, self.tag(words)

    def _label(self, fences: Tensor, spans: Tensor) -> Tensor:
        edges = spans[:, :1] * fences.shape[1] + spans[:, 1:] + torch.arange(2, device=spans.device)
        return self.label(rows(fences.flatten(0, 1), edges).flatten(1))
