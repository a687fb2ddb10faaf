"""Target identification: a CRF over IOBC tags (section 3.1)."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from . import crf
from .batches import Group, Syntax
from .layers import IMPOSSIBLE, Head, embedding, feed_forward, rows

OUTSIDE, BEGIN, INSIDE, CONTINUE = range(4)
TAGS = 4
MATCH_KINDS = 4  # The first or a later word, of a whole or a split unit.


class Evidence(NamedTuple):
    """What the lexicon says about each word.

    units, kinds: [words, slots], the units that the word may be or begin, and their parts of speech; 0 is none.
    matches: [words], one bit for each of the MATCH_KINDS.
    """

    units: Tensor
    kinds: Tensor
    matches: Tensor


class TargetCRF(Head):
    def __init__(
        self, *, input_width: int, units: int, kinds: int, width: int, lexicon_width: int, dropout: float, l2: float
    ) -> None:
        super().__init__()
        self.l2 = l2
        self.units = embedding(units, lexicon_width, deviation=0.02)
        self.kinds = embedding(kinds, lexicon_width, deviation=0.5)
        self.matches = embedding(2**MATCH_KINDS, lexicon_width, deviation=1.0)
        self.emit = feed_forward(input_width + 3 * lexicon_width, width, TAGS, dropout=dropout)
        self.transitions = nn.Parameter(torch.zeros(1, TAGS + 1, TAGS + 1))
        forbidden = torch.zeros(TAGS + 1, TAGS + 1)
        forbidden[[OUTSIDE, TAGS, TAGS], [INSIDE, INSIDE, CONTINUE]] = IMPOSSIBLE
        self.forbidden = nn.Buffer(forbidden, persistent=False)

    def loss(self, syntax: Syntax, evidence: Evidence, groups: Sequence[Group], allowed: Tensor) -> Tensor:
        """allowed: [words, TAGS], the tags that the annotation leaves open."""
        total = self.l2 * self.transitions.square().sum()
        for group in groups:
            emissions, transitions = self._scores(syntax, evidence, group)
            total -= crf.log_likelihood(emissions, transitions, group.lengths, rows(allowed, group.positions)).sum()
        return total

    def predict(
        self, syntax: Syntax, evidence: Evidence, groups: Sequence[Group], eagerness: float
    ) -> list[tuple[Tensor, Tensor]]:
        """The tags and their probabilities, each [rows, size]. `eagerness` is a bonus for beginning a target."""
        found = []
        for group in groups:
            emissions, transitions = self._scores(syntax, evidence, group)
            probabilities = crf.marginals(emissions, transitions, group.lengths)
            emissions[..., BEGIN] += eagerness
            tags = crf.viterbi(emissions, transitions, group.lengths)
            found.append((tags, probabilities.gather(2, tags[..., None]).squeeze(2)))
        return found

    def _scores(self, syntax: Syntax, evidence: Evidence, group: Group) -> tuple[Tensor, Tensor]:
        units, kinds, matches = (rows(table, group.positions) for table in evidence)
        lexical = [self.units(units).sum(2) * 5, self.kinds(kinds).sum(2), self.matches(matches)]
        features = torch.cat([rows(syntax.rooted, group.positions), *lexical], -1)
        return self.emit(features).float(), self.transitions + self.forbidden
