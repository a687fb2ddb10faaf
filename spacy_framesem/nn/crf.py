"""The linear-chain CRF.

Throughout: emissions [batch, size, tags]; transitions [batch or 1, tags + 1, tags + 1], from row to
column, where the last tag stands for the edges of the sequence; lengths [batch], each at least 1.
"""

from collections.abc import Callable

import torch
from torch import Tensor

from .layers import IMPOSSIBLE, length_mask, mirrored

Reduce = Callable[[Tensor, int], Tensor]


def log_likelihood(emissions: Tensor, transitions: Tensor, lengths: Tensor, allowed: Tensor) -> Tensor:
    """The log-probability [batch] of all the sequences that keep to `allowed` [batch, size, tags].

    With one tag allowed at each step this is the usual likelihood. With more, the labels are partial.
    """
    both = torch.cat([emissions.masked_fill(~allowed, IMPOSSIBLE), emissions])
    transitions = transitions.expand(len(emissions), -1, -1).repeat(2, 1, 1)
    through = _sweep(both, transitions, torch.logsumexp) + both
    last = through[torch.arange(len(both), device=both.device), lengths.repeat(2) - 1]
    restricted, unrestricted = (last + transitions[:, :-1, -1]).logsumexp(-1).chunk(2)
    return restricted - unrestricted


def marginals(emissions: Tensor, transitions: Tensor, lengths: Tensor) -> Tensor:
    """The probability [batch, size, tags] of each tag at each step."""
    return _through(emissions, transitions, lengths, torch.logsumexp).softmax(-1)


def viterbi(emissions: Tensor, transitions: Tensor, lengths: Tensor) -> Tensor:
    """The tags [batch, size] of the best sequence, and 0 beyond its end."""
    return _through(emissions, transitions, lengths, torch.amax).argmax(-1) * length_mask(lengths, emissions.shape[1])


def _through(emissions: Tensor, transitions: Tensor, lengths: Tensor, reduce: Reduce) -> Tensor:
    """The sum, or the maximum, over the whole sequences that pass through each tag at each step."""
    transitions = transitions.expand(len(emissions), -1, -1)
    both = torch.cat([emissions, mirrored(emissions, lengths)])
    before, after = _sweep(both, torch.cat([transitions, transitions.mT]), reduce).chunk(2)
    return before + emissions + mirrored(after, lengths)


def _sweep(emissions: Tensor, transitions: Tensor, reduce: Reduce) -> Tensor:
    """The score of arriving at each tag at each step, without its own emission."""
    between = transitions[:, :-1, :-1]
    arrivals = [transitions[:, -1, :-1]]
    for emission in emissions.unbind(1)[:-1]:
        arrivals.append(reduce((arrivals[-1] + emission).unsqueeze(2) + between, 1))
    return torch.stack(arrivals, 1)
