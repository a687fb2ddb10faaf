"""The weighted mean of a pipeline and one that was trained on from it, which forgets less than the later one does."""

from typing import Any

from spacy.language import Language

from ..errors import InputError
from ..pipeline.base import Component
from .optimizer import torch_shims

_TUNED = ("calibration", "eagerness", "threshold", "piece_threshold")


def average(earlier: Language, later: Language, share: float) -> None:
    """Move the weights of `later`, which keep the weight `share`, towards those of `earlier`."""
    if not (shims := torch_shims(later)) or _layout(earlier) != _layout(later):
        raise InputError("only trained pipelines with the same components, sizes, labels and lexicon can be averaged")
    for name, other in torch_shims(earlier).items():
        for weight, old in zip(shims[name].module.parameters(), other.module.parameters(), strict=True):
            weight.data.lerp_(old.data, 1 - share)
        shims[name].changed()


def _layout(nlp: Language) -> dict[str, Any]:
    """What gives each weight its meaning."""
    return {
        name: (
            {key: value for key, value in pipe.cfg.items() if key not in _TUNED},
            [weight.shape for weight in pipe.module.parameters()],
            hasattr(pipe, "lexicon") and (pipe.lexicon.roles, pipe.lexicon.units),
        )
        for name, pipe in nlp.pipeline
        if isinstance(pipe, Component)
    }
