"""Reduced precision, on the hardware where it is faster."""

import os
from functools import cache
from typing import Any

import torch

PRECISION_VARIABLE = "FRAMESEM_PRECISION"


def uses_bfloat16(device: torch.device) -> bool:
    chosen = os.environ.get(PRECISION_VARIABLE) or "auto"
    if chosen not in ("auto", "float32", "bfloat16"):
        raise ValueError(f"{PRECISION_VARIABLE} must be auto, float32 or bfloat16, not {chosen!r}")
    return _has_bfloat16(device.type) if chosen == "auto" else chosen == "bfloat16"


@cache
def _has_bfloat16(device_type: str) -> bool:
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device_type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision(device: torch.device) -> Any:
    return torch.autocast(device.type, torch.bfloat16, enabled=uses_bfloat16(device))


def full_precision(device: torch.device) -> Any:
    return torch.autocast(device.type, enabled=False)
