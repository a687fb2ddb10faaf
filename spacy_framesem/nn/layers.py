"""Small layers that the networks share."""

from typing import Any

import torch
from torch import Tensor, nn

from .precision import full_precision

IMPOSSIBLE = -1e9  # A log-space zero that gives no NaN in a gradient.


class Head(nn.Module):
    """A network that returns its loss while training, and its predictions otherwise."""

    loss: Any
    predict: Any

    def forward(self, *inputs: Any) -> Any:
        return self.loss(*inputs) if self.training else self.predict(*inputs)


class Dropout(nn.Module):
    """Dropout that draws a random byte for each value. torch's own takes a fifth of a CPU training step."""

    def __init__(self, p: float) -> None:
        super().__init__()
        self.p = round(p * 256) / 256

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.p:
            return values
        if values.is_cuda:
            return nn.functional.dropout(values, self.p)
        words = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device).random_(-(2**63), None)
        keep = words.view(torch.uint8)[: values.numel()].view(values.shape) >= round(self.p * 256)
        return values * keep.to(values.dtype).div_(1 - self.p)


def embedding(count: int, width: int, *, deviation: float) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.randn(count, width) * deviation, freeze=False)


def feed_forward(input_width: int, hidden_width: int, output_width: int, *, dropout: float) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(input_width, hidden_width), nn.GELU(), Dropout(dropout), nn.Linear(hidden_width, output_width)
    )


def rows(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, but several times as fast, forwards and backwards."""
    return table.index_select(0, indices.flatten()).view(*indices.shape, *table.shape[1:])


def product(left: Tensor, right: Tensor) -> Tensor:
    """A batched matrix product in float32, for which a CPU need not compile a kernel for every new shape."""
    with full_precision(left.device):
        return left.float() @ right.float()


def length_mask(lengths: Tensor, size: int) -> Tensor:
    """lengths: [batch]. Returns [batch, size], true up to each length."""
    return torch.arange(size, device=lengths.device) < lengths[:, None]


def mirrored(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Reverse each of [batch, size, ...] within its own length, so that its padding stays at the end."""
    batch, size = sequences.shape[:2]
    steps = torch.arange(size, device=lengths.device)
    sources = (lengths[:, None] - 1 - steps) % size + torch.arange(batch, device=lengths.device)[:, None] * size
    return rows(sequences.flatten(0, 1), sources)


def summed(vectors: Tensor, positions: Tensor) -> Tensor:
    """Equation 3. vectors: [words, width]; positions: [targets, most words], padded with -1."""
    return (rows(vectors, positions.clamp(min=0)) * (positions >= 0)[..., None]).sum(1)


class BiLSTM(nn.Module):
    """A BiLSTM on padded input, which is far faster than packed, and which the padding does not affect."""

    def __init__(self, *, input_width: int, hidden_width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(input_width, hidden_width, batch_first=True)
        self.leftward = nn.LSTM(input_width, hidden_width, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """inputs: [batch, size, input width]. Returns [batch, size, 2 * hidden width]."""
        inputs = inputs.to(next(self.parameters()).dtype)  # torch picks a kernel by this, before autocast has a say.
        leftward = mirrored(_states(self.leftward, mirrored(inputs, lengths)), lengths)
        return torch.cat([_states(self.rightward, inputs), leftward], -1)


def _states(lstm: nn.LSTM, inputs: Tensor) -> Tensor:
    batch, size, _ = inputs.shape
    if inputs.is_cuda:
        with full_precision(inputs.device):  # Autocast would take float16, in which small gradients vanish.
            return lstm(inputs)[0]
    if batch * size <= 512:  # Each new shape has its kernel compiled, which takes longer than a little padding.
        inputs = nn.functional.pad(inputs, (0, 0, 0, -size % 4, 0, batch % 2 if batch > 1 else 0))
    return lstm(inputs)[0][:batch, :size]
