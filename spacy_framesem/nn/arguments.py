"""Argument identification: which spans fill some role of a target."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from . import crf, semi_markov
from .layers import IMPOSSIBLE, Dropout, length_mask, product
from .precision import full_precision
from .predicates import Predicates, View

OUTSIDE, BEGIN, INSIDE = range(3)


class Arguments(NamedTuple):
    """Each target's spans in text order. first, last: [rows, most spans], in the sentence's words. counts: [rows]."""

    first: Tensor
    last: Tensor
    counts: Tensor

    def mask(self) -> Tensor:
        return length_mask(self.counts, self.first.shape[1])

    def covers(self, size: int) -> Tensor:
        """[rows, most spans, size], true for the words of each span."""
        steps = torch.arange(size, device=self.first.device)
        return (self.first[..., None] <= steps) & (steps <= self.last[..., None]) & self.mask()[..., None]


def _compact(begins: Tensor, lasts: Tensor) -> Arguments:
    """begins: [rows, size], true where a span begins. lasts: [rows, size], where that span ends."""
    counts = begins.sum(1)
    first = begins.byte().argsort(dim=1, descending=True, stable=True)[:, : max(1, int(counts.max()))]
    return Arguments(first, lasts.gather(1, first), counts)


class BilinearSpanCRF(nn.Module):
    """The paper's: an IOB2 CRF whose emissions are the bilinear form of equation 4."""

    def __init__(
        self, *, word_width: int, predicate_width: int, node_width: int, role_width: int, width: int, l2: float
    ) -> None:
        super().__init__()
        self.l2 = l2
        self.predicate = nn.Linear(predicate_width, width)
        self.word = nn.Linear(word_width, width)
        self.bilinear = nn.Linear(width, 3 * width, bias=False)
        self.transitions = nn.Parameter(torch.zeros(1, 4, 4))
        forbidden = torch.zeros(4, 4)
        forbidden[[OUTSIDE, 3], INSIDE] = IMPOSSIBLE
        self.forbidden = nn.Buffer(forbidden, persistent=False)

    def loss(
        self, view: View, group: Predicates, roles: Tensor, gold: Arguments, labels: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The loss, and no opinion on the spans' roles."""
        covers = gold.covers(view.words.shape[1])
        begins = covers & (torch.arange(covers.shape[2], device=covers.device) == gold.first[..., None])
        allowed = functional.one_hot(covers.any(1) * INSIDE - begins.any(1).long(), 3).bool()
        likelihood = crf.log_likelihood(
            self._emit(view), self.transitions + self.forbidden, group.sentence.lengths, allowed
        )
        penalty = self.l2 * (self.transitions.square().sum() + self.bilinear.weight.square().sum())
        return penalty - likelihood.sum(), likelihood.new_zeros(())

    def predict(self, view: View, group: Predicates, roles: Tensor) -> tuple[Arguments, Tensor, Tensor]:
        """The spans, their probabilities (that of the least certain word), and no opinion on their roles."""
        chain = self._emit(view), self.transitions + self.forbidden, group.sentence.lengths
        tags = crf.viterbi(*chain)
        size = tags.shape[1]
        stops = torch.arange(size, device=tags.device).where(functional.pad(tags[:, 1:], (0, 1)) != INSIDE, size)
        found = _compact(tags == BEGIN, stops.flip(1).cummin(1).values.flip(1))
        certainty = crf.marginals(*chain).gather(2, tags[..., None]).mT
        return found, certainty.where(found.covers(size), 1.0).amin(2), certainty.new_zeros(())

    def _emit(self, view: View) -> Tensor:
        by_tag = self.bilinear(self.predicate(view.predicate).tanh()).unflatten(-1, (-1, 3))
        return product(self.word(view.words).tanh(), by_tag)


class SemiMarkovSpanCRF(nn.Module):
    """Scores whole spans: by how well their edges suit each of the frame's roles, and by the constituent there."""

    def __init__(
        self,
        *,
        word_width: int,
        predicate_width: int,
        node_width: int,
        role_width: int,
        pair_width: int,
        threshold: float,
        dropout: float,
    ) -> None:
        super().__init__()
        self.threshold = threshold
        self.widths = [role_width, role_width, pair_width, pair_width]
        self.word = nn.Linear(word_width, word_width)
        self.predicate = nn.Linear(predicate_width, word_width + node_width)
        self.dropout = Dropout(dropout)
        self.edges = nn.Linear(word_width, sum(self.widths))
        self.node = nn.Linear(2 * node_width, node_width) if node_width else None
        self.constituent = nn.Linear(node_width, 1) if node_width else None
        self.rivalry = nn.Parameter(torch.full((1,), 0.5))

    def loss(
        self, view: View, group: Predicates, roles: Tensor, gold: Arguments, labels: Tensor
    ) -> tuple[Tensor, Tensor]:
        """roles: [rows, most roles, role width]. labels: [rows, most spans]. Also the spans' role scores."""
        scores, opens, closes = self._scores(view, group, roles)
        by_role = self._by_role(opens, closes, gold)
        chosen = self._at(scores, gold) + by_role.gather(2, labels[..., None]).squeeze(2)
        return semi_markov.log_partition(scores).sum() - chosen[gold.mask()].sum(), by_role / 2

    def predict(self, view: View, group: Predicates, roles: Tensor) -> tuple[Arguments, Tensor, Tensor]:
        """The spans, their probabilities [rows, most spans], and their role scores [rows, most spans, most roles]."""
        scores, opens, closes = self._scores(view, group, roles)
        marginals = semi_markov.span_marginals(scores)
        found = _compact(*semi_markov.likeliest_spans(marginals, self.threshold).max(2))
        return found, self._at(marginals, found), self._by_role(opens, closes, found) / 2

    def _scores(self, view: View, group: Predicates, roles: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The spans' scores [rows, size, size] summed over roles, and the edges' [rows, size, most roles]."""
        size, width = view.words.shape[1:]
        predicate = self.predicate(view.predicate)[:, None]
        hidden = self.dropout(functional.gelu(self.word(view.words) + predicate[..., :width]))
        opens, closes, opens_with, closes_with = self.edges(hidden).split(self.widths, -1)
        scores = product(opens_with, closes_with.mT) / self.widths[-1] ** 0.5
        if self.node and self.constituent:
            bonus = (
                self.constituent(functional.gelu(self.node(view.nodes) + predicate[..., width:])).squeeze(-1).float()
            )
            cells = view.node_spans[..., 0] * size + view.node_spans[..., 1]
            bonus = bonus * length_mask(group.tree.lengths, bonus.shape[1])
            scores = scores.flatten(1).scatter_add(1, cells, bonus).view_as(scores)

        in_sentence = length_mask(group.sentence.lengths, size)
        absent = ~(in_sentence[..., None] & (group.elements > 0)[:, None])
        edges = torch.stack([product(opens, roles.mT), product(closes, roles.mT)]).masked_fill(absent, IMPOSSIBLE)
        with full_precision(scores.device):
            # A role mostly has one span, so the words compete for each role's edges.
            edges = edges - self.rivalry * functional.softplus(edges.logsumexp(2, keepdim=True)) - 1
            peaks = edges.amax(-1, keepdim=True).detach()
            open_weights, close_weights = (edges - peaks).clamp(min=-30).exp()
            scores = scores + (open_weights @ close_weights.mT).log() + peaks[0] + peaks[1].mT
        possible = in_sentence[:, None].expand_as(scores).triu()
        return scores.masked_fill(~possible, IMPOSSIBLE), edges[0], edges[1]

    @staticmethod
    def _by_role(opens: Tensor, closes: Tensor, spans: Arguments) -> Tensor:
        row = torch.arange(len(opens), device=opens.device)[:, None]
        return (opens[row, spans.first] + closes[row, spans.last]).log_softmax(-1)

    @staticmethod
    def _at(table: Tensor, spans: Arguments) -> Tensor:
        return table.flatten(1).gather(1, spans.first * table.shape[2] + spans.last)
