"""A semi-Markov CRF: a distribution over the sets of spans that do not overlap.

Throughout: scores [batch, size, size], by a span's first and last word, and IMPOSSIBLE where
there is no such span. A word outside every span scores 0, so padding changes nothing.
"""

import torch
from torch import Tensor


def log_partition(scores: Tensor) -> Tensor:
    return _sweep(scores)[:, -1]


def span_marginals(scores: Tensor) -> Tensor:
    """The probability [batch, size, size] that each span is in the set."""
    before, after = _sweep(torch.cat([scores, scores.flip(1, 2).mT])).chunk(2)
    logits = scores + (before[:, :-1] - before[:, -1:]).unsqueeze(2) + after.flip(1)[:, None, 1:]
    return logits.clamp_(min=-30, max=0).exp_()


def likeliest_spans(marginals: Tensor, threshold: float) -> Tensor:
    """A mask of the spans that pass the threshold and are likelier than any span that they overlap."""
    batch, first, last = (marginals > threshold).nonzero(as_tuple=True)
    probabilities = marginals[batch, first, last]
    steps = torch.arange(marginals.shape[1], device=marginals.device)
    claims = probabilities[:, None] * ((first[:, None] <= steps) & (steps <= last[:, None]))
    strongest = torch.zeros_like(marginals[:, 0]).scatter_reduce_(0, batch[:, None].expand_as(claims), claims, "amax")
    wins = ((claims == 0) | (claims >= strongest[batch])).all(1)
    return torch.zeros_like(marginals, dtype=torch.bool).index_put_((batch, first, last), wins)


def _sweep(scores: Tensor) -> Tensor:
    """The log-sum [batch, size + 1] over the sets of spans within the first 0, 1, 2... words."""
    single_or_outside = torch.nn.functional.softplus(scores.diagonal(dim1=1, dim2=2))
    by_last_word = scores.diagonal_scatter(single_or_outside, dim1=1, dim2=2).permute(2, 1, 0).contiguous()
    totals = scores.new_zeros(1, len(scores))
    for last, ending_here in enumerate(by_last_word.unbind(0)):
        totals = torch.cat([totals, (totals + ending_here[: last + 1]).logsumexp(0, keepdim=True)])
    return totals.T
