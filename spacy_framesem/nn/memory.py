"""Give freed memory back to the system."""

import ctypes
import sys

_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def release_memory() -> None:
    """Tensors of ever new sizes leave holes in glibc's heap, which on a long text come to outweigh the model."""
    if _trim:
        _trim(0)
