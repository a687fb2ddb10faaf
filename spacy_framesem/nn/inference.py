"""A module's twin for prediction: the same code, with its weights in the form that the hardware reads fastest."""

import copy
import os
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .precision import uses_bfloat16

# oneDNN compiles a kernel for each shape. At their default size, these two caches of kernels grow to 700 MB.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
os.environ.setdefault("LRU_CACHE_CAPACITY", "32")


class PackedLinear(nn.Module):
    """A linear layer in oneDNN's own layout, into which torch would otherwise copy the weights at every call."""

    def __init__(self, layer: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.dtype = dtype
        self.weight, self.bias = layer.weight, layer.bias  # Some transformers read these themselves.
        self._packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach().to(dtype))
        self._bias = None if layer.bias is None else layer.bias.detach().to(dtype)
        self._multiply = torch.ops.mkldnn._linear_pointwise.default

    def forward(self, inputs: Tensor) -> Tensor:
        leading = inputs.shape[:-1]
        count = leading.numel()
        if extra := _rounded_up(count) - count:
            outputs = self.forward(torch.constant_pad_nd(inputs.reshape(count, -1), (0, 0, 0, extra)))
            return outputs[:count].view(*leading, -1)
        return self._multiply(inputs.type(self.dtype), self._packed, self._bias, "none", [], "")


class Twin(NamedTuple):
    """It shares every weight that it need not convert, and is stale once the module's weights change."""

    module: nn.Module
    device: torch.device
    bfloat16: bool

    @classmethod
    def of(cls, module: nn.Module, device: torch.device, *, large: bool) -> "Twin":
        """In float32, packing pays only for a `large` module. A small one loses more to compiling kernels."""
        bfloat16 = uses_bfloat16(device)
        dtype = torch.bfloat16 if bfloat16 else torch.float32
        packs = device.type == "cpu" and (large or bfloat16) and _can_pack(dtype)
        twins: dict[int, Any] = {id(tensor): tensor for tensor in (*module.parameters(), *module.buffers())}
        for layer in module.modules():
            if packs and type(layer) is nn.Linear and layer.weight.numel():
                twins[id(layer)] = PackedLinear(layer, dtype)
            elif isinstance(layer, nn.Linear | nn.Embedding) or (isinstance(layer, nn.LSTM) and device.type == "cpu"):
                for weight in layer.parameters():
                    twins[id(weight)] = nn.Parameter(weight.detach().to(dtype), requires_grad=False)
        return cls(copy.deepcopy(module, twins).eval(), device, bfloat16)


def _rounded_up(count: int) -> int:
    """A small size, made one of a few. Compiling a kernel for a new size takes longer than a little padding."""
    step = 4 if count <= 64 else 32 if count <= 512 else 1
    return -(-count // step) * step


def _can_pack(dtype: torch.dtype) -> bool:
    needed = "avx512_bf16" if dtype == torch.bfloat16 else "avx2"
    return bool(torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get(needed))
