"""Role labelling: a CRF finds each target's spans, and a second one names them (section 3.3)."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import crf
from .arguments import Arguments, BilinearSpanCRF, SemiMarkovSpanCRF
from .batches import Graph, Syntax
from .layers import IMPOSSIBLE, Dropout, Head, embedding, product
from .predicates import PredicateBackbone, Predicates, View
from .threads import side_by_side


class LabelledSpans(NamedTuple):
    """labels: [rows, most spans], among the roles of the row's frame."""

    spans: Arguments
    labels: Tensor


class RoleCRF(Head):
    """Works on the frame's own roles alone. That is the paper's mask, at a thousandth of the transitions."""

    def __init__(
        self,
        *,
        backbone: PredicateBackbone,
        spans: BilinearSpanCRF | SemiMarkovSpanCRF,
        elements: int,
        names: int,
        width: int,
        dropout: float,
        l2: float,
    ) -> None:
        super().__init__()
        self.l2 = l2
        self.backbone = backbone
        self.spans = spans
        self.elements = embedding(elements, width, deviation=0.02)
        self.names = embedding(names, width, deviation=0.1)
        self.norm = nn.LayerNorm(backbone.width)
        self.span = nn.Linear(backbone.width, 2 * width)
        self.predicate = nn.Linear(backbone.predicate_width, 2 * width)
        self.emit = nn.Sequential(nn.Tanh(), Dropout(dropout), nn.Linear(2 * width, width))
        # The name 0 stands for the edges of the sequence. A multiple of 8 lets the matrix be stored in 8 bits.
        self.transitions = nn.Parameter(torch.zeros((-(-names // 8) * 8,) * 2))
        self.repetition = nn.Parameter(torch.full((1,), -1.0))

    def loss(
        self, syntax: Syntax, graph: Graph, groups: Sequence[Predicates], golds: Sequence[LabelledSpans]
    ) -> Tensor:
        total = self.l2 * self.transitions.square().sum()
        shared = self.backbone.shared(syntax)
        for group, (spans, labels) in zip(groups, golds, strict=True):
            view, roles = self.backbone(syntax, shared, graph, group), self._roles(group)
            span_loss, opinion = self.spans.loss(view, group, roles, spans, labels)
            allowed = functional.one_hot(labels, roles.shape[1]).bool()
            likelihood = crf.log_likelihood(*self._chain(view, group, roles, spans, opinion), allowed)
            total = total + span_loss - likelihood[spans.counts > 0].sum()
        return total

    def predict(self, syntax: Syntax, graph: Graph, groups: Sequence[Predicates]) -> list[tuple[LabelledSpans, Tensor]]:
        """For each group, the labelled spans and their probabilities [rows, most spans]."""
        shared = self.backbone.shared(syntax)

        def labelled(group: Predicates) -> tuple[LabelledSpans, Tensor]:
            view, roles = self.backbone(syntax, shared, graph, group), self._roles(group)
            spans, probabilities, opinion = self.spans.predict(view, group, roles)
            chain = self._chain(view, group, roles, spans, opinion)
            labels = crf.viterbi(*chain)
            certainty = crf.marginals(*chain).gather(2, labels[..., None]).squeeze(2)
            return LabelledSpans(spans, labels), probabilities * certainty

        return side_by_side(labelled, groups, graph.labels.device)

    def _roles(self, group: Predicates) -> Tensor:
        return self.elements(group.elements) + self.names(group.names)

    def _chain(
        self, view: View, group: Predicates, roles: Tensor, spans: Arguments, opinion: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The emissions, transitions and lengths of the CRF over a target's spans."""
        sums = product(spans.covers(view.words.shape[1]), view.words)
        features = self.emit(self.span(self.norm(sums)) + self.predicate(view.predicate)[:, None])
        emissions = (product(features, roles.mT) + opinion).masked_fill(group.elements[:, None] == 0, IMPOSSIBLE)
        names = functional.pad(group.names, (0, 1))
        transitions = self.transitions.take(names[:, :, None] * len(self.transitions) + names[:, None])
        transitions = transitions + self.repetition * torch.eye(names.shape[1], device=names.device)
        return emissions, transitions, spans.counts.clamp(min=1)
