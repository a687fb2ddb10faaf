"""Weights as safetensors, in float32 or in 8 bits."""

from collections.abc import Sequence

import safetensors.torch
import torch
from torch import Tensor

BLOCK = 64  # Weights that share a scale.
_SCALE = ".scale8"
_SMALLEST_QUANTIZED = 20_000


def weights_to_bytes(weights: dict[str, Tensor]) -> bytes:
    return safetensors.torch.save(
        {name: weight.detach().cpu().contiguous().clone() for name, weight in weights.items()}
    )


def weights_from_bytes(data: bytes) -> dict[str, Tensor]:
    """The weights in float32, however they were stored."""
    weights = safetensors.torch.load(data)
    for name in [name.removesuffix(_SCALE) for name in weights if name.endswith(_SCALE)]:
        blocks = weights[name].view(-1, BLOCK).float().mul_(weights.pop(name + _SCALE))
        weights[name] = blocks.view(weights[name].shape)
    return weights


def quantized(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """The weights with each large matrix in 8 bits, beside its scales."""
    stored = dict(weights)
    for name, weight in weights.items():
        if weight.numel() >= _SMALLEST_QUANTIZED and weight.numel() % BLOCK == 0 and weight.is_floating_point():
            blocks = weight.reshape(-1, BLOCK)
            scales = (blocks.abs().amax(1, keepdim=True) / 127).clamp(min=1e-7).half()
            stored[name] = (blocks / scales.float()).round().clamp(-127, 127).to(torch.int8).view(weight.shape)
            stored[name + _SCALE] = scales
    return stored


def carried_over(old: Tensor, fresh: Tensor, rows: Sequence[Sequence[int]]) -> Tensor:
    """A larger table with the old values at `rows`, one list for each of its first axes. New rows start near the mean."""
    axes = [torch.tensor(some, device=old.device) for some in rows]
    kept = old[tuple(slice(len(axis)) for axis in axes)]
    table = fresh + kept.mean(list(range(len(axes))))
    table[torch.meshgrid(*axes, indexing="ij")] = kept
    return table
