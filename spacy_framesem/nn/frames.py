"""Frame identification: a three-layer classifier under the lexicon's mask (section 3.2)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import Syntax
from .layers import IMPOSSIBLE, Dropout, Head, embedding, summed

RANKED = 4


class Candidates(NamedTuple):
    """The senses, each a lexical unit with one of its frames, that the mask leaves to each target.

    words: [targets, most words], padded with -1.
    senses, frames, kinds: [targets, most senses]; the sense 0 is padding, and kinds are parts of speech.
    running: [targets], false in example sentences, whose senses are not spread as in running text.
    """

    words: Tensor
    senses: Tensor
    frames: Tensor
    kinds: Tensor
    running: Tensor


class FrameClassifier(Head):
    """prior_scale: a sense is seen in few steps, so its prior must learn this much faster than the other weights."""

    def __init__(
        self,
        *,
        input_width: int,
        frames: int,
        senses: int,
        kinds: int,
        width: int,
        dropout: float,
        unmasked_weight: float,
        prior_scale: float,
    ) -> None:
        super().__init__()
        self.unmasked_weight = unmasked_weight
        self.prior_scale = prior_scale
        self.hidden = nn.Sequential(
            nn.Linear(input_width, 2 * width),
            nn.LeakyReLU(),
            Dropout(dropout),
            nn.Linear(2 * width, width),
            nn.LeakyReLU(),
            Dropout(dropout),
        )
        self.frames = nn.Linear(width, frames)
        self.kinds = nn.Linear(width, kinds)
        self.priors = embedding(senses, 2, deviation=0.0)

    def bonuses(self) -> Tensor:
        """What each sense gains in running text."""
        return self.prior_scale * self.priors.weight.data[:, 1]

    def favour(self, bonus: Tensor) -> None:
        """bonus: [senses], added to their scores in running text."""
        self.priors.weight.data[:, 1] += bonus.to(self.priors.weight.device) / self.prior_scale

    def loss(self, syntax: Syntax, candidates: Candidates, frames: Tensor, right: Tensor) -> Tensor:
        """frames: [targets]. right: [targets, most senses], the senses that agree with the annotation.

        The loss without the mask teaches the frames of words outside the lexicon.
        """
        unmasked, masked = self._scores(syntax, candidates)
        likelihood = masked.log_softmax(-1).masked_fill(~right, IMPOSSIBLE).logsumexp(-1)
        unmasked_loss = functional.cross_entropy(unmasked, frames, reduction="sum")
        return self.unmasked_weight * unmasked_loss - likelihood[right.any(-1)].sum()

    def predict(self, syntax: Syntax, candidates: Candidates) -> tuple[Tensor, Tensor, Tensor]:
        """The likeliest frames and their probabilities [targets, RANKED], and the best one's sense [targets].

        The sense is 0 outside the lexicon.
        """
        unmasked, masked = self._scores(syntax, candidates)
        senses = masked.softmax(-1)
        listed = torch.zeros_like(unmasked).scatter_add_(1, candidates.frames, senses)
        unlisted = candidates.senses[:, 0] == 0
        listed[unlisted] = unmasked[unlisted].softmax(-1)
        probabilities, frames = listed.topk(min(RANKED, listed.shape[1]))
        best = (senses * (candidates.frames == frames[:, :1])).argmax(-1, keepdim=True)
        return frames, probabilities.clamp(max=1), candidates.senses.gather(1, best).squeeze(1)

    def _scores(self, syntax: Syntax, candidates: Candidates) -> tuple[Tensor, Tensor]:
        hidden = self.hidden(summed(syntax.rooted, candidates.words))
        unmasked = self.frames(hidden).float()
        everywhere, in_running_text = self.priors(candidates.senses).float().unbind(-1)
        masked = unmasked.gather(1, candidates.frames) + self.kinds(hidden).float().gather(1, candidates.kinds)
        masked = masked + self.prior_scale * (everywhere + in_running_text * candidates.running[:, None])
        return unmasked, masked.masked_fill(candidates.senses == 0, IMPOSSIBLE)
