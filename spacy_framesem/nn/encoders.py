"""Word encoders: a Hugging Face transformer, or static vectors."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .layers import Dropout, rows


class Pieces(NamedTuple):
    """ids, mask: [sentences, size]. first, last: [words], each word's pieces in the flattened ids."""

    ids: Tensor
    mask: Tensor
    first: Tensor
    last: Tensor


class TransformerEncoder(nn.Module):
    def __init__(self, *, transformer: Any, freeze_embeddings: bool) -> None:
        super().__init__()
        self.transformer = transformer.get_encoder() if transformer.config.is_encoder_decoder else transformer
        self.width: int = transformer.config.hidden_size
        if getattr(self.transformer, "pooler", None) is not None:
            self.transformer.pooler = None
        self.transformer.get_input_embeddings().requires_grad_(not freeze_embeddings)
        for parent in list(self.transformer.modules()):
            for name, child in parent.named_children():
                if isinstance(child, nn.Dropout):
                    setattr(parent, name, Dropout(child.p))

    def forward(self, groups: Sequence[Pieces], order: Tensor) -> Tensor:
        """order: [words], where each word comes among the groups. Returns [words, width]."""
        return rows(torch.cat([self._words(group) for group in groups]), order)

    def _words(self, pieces: Pieces) -> Tensor:
        states = self.transformer(input_ids=pieces.ids, attention_mask=pieces.mask).last_hidden_state.flatten(0, 1)
        return (rows(states, pieces.first) + rows(states, pieces.last)) / 2


class VectorEncoder(nn.Module):
    def __init__(self, *, vector_width: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.project = nn.Sequential(nn.Linear(vector_width, width), nn.LayerNorm(width))

    def forward(self, vectors: Tensor) -> Tensor:
        """vectors: [words, vector width]. Returns [words, width]."""
        return self.project(vectors)
