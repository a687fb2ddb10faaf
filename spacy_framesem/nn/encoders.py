"""Word encoders: a Hugging Face transformer, or static vectors."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .layers import Dropout, rows
from .threads import side_by_side


class Pieces(NamedTuple):
    """ids, mask: [sentences, size]. words, first, last: [words], a word's output row and its flat pieces."""

    ids: Tensor
    mask: Tensor
    words: Tensor
    first: Tensor
    last: Tensor


class TransformerEncoder(nn.Module):
    """piece_dropout: the share of pieces that training replaces by the `unknown` one, so that context must decide."""

    def __init__(
        self, *, transformer: Any, freeze_embeddings: bool = False, piece_dropout: float = 0.0, unknown: int = 0
    ) -> None:
        super().__init__()
        self.piece_dropout, self.unknown = piece_dropout, unknown
        self.transformer = transformer.get_encoder() if transformer.config.is_encoder_decoder else transformer
        self.width: int = transformer.config.hidden_size
        if getattr(self.transformer, "pooler", None) is not None:
            self.transformer.pooler = None
        self.transformer.get_input_embeddings().requires_grad_(not freeze_embeddings)
        for parent in list(self.transformer.modules()):
            for name, child in parent.named_children():
                if isinstance(child, nn.Dropout):
                    setattr(parent, name, Dropout(child.p))

    def forward(self, groups: Sequence[Pieces]) -> Tensor:
        """Returns [words, width]. Predictions are in float16, since those of a whole text are held at once."""
        dtype = torch.half if torch.is_inference_mode_enabled() else torch.float
        count = sum(len(group.words) for group in groups)
        vectors = torch.empty(count, self.width, dtype=dtype, device=groups[0].ids.device)
        side_by_side(
            lambda group: vectors.index_copy_(0, group.words, self._words(group).to(dtype)), groups, vectors.device
        )
        return vectors

    def _words(self, pieces: Pieces) -> Tensor:
        ids = pieces.ids
        if self.training and self.piece_dropout:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.piece_dropout, self.unknown)
        states = self.transformer(input_ids=ids, attention_mask=pieces.mask).last_hidden_state.flatten(0, 1)
        return (rows(states, pieces.first) + rows(states, pieces.last)) / 2


class VectorEncoder(nn.Module):
    def __init__(self, *, vector_width: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.project = nn.Sequential(nn.Linear(vector_width, width), nn.LayerNorm(width))

    def forward(self, vectors: Tensor) -> Tensor:
        """vectors: [words, vector width]. Returns [words, width]."""
        return self.project(vectors)
