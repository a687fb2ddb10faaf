"""AdamW on torch's fused kernel, and a decay of its rate when the dev score stalls."""

from collections.abc import Callable
from typing import Any

import torch
from spacy.language import Language
from spacy.util import registry
from thinc.api import Optimizer

from ..pipeline.bridge import TorchShim

PLATEAU_KEY = "plateau"


class AdamW(Optimizer):
    """Steps our torch modules itself. Any other component in the pipeline gets thinc's Adam at `learn_rate`."""

    def __init__(
        self,
        learn_rate: float,
        *,
        encoder_rate: float,
        table_factor: float,
        warmup_steps: int,
        total_steps: int,
        weight_decay: float,
        grad_clip: float,
    ) -> None:
        super().__init__(learn_rate, L2=weight_decay, grad_clip=grad_clip, use_averages=False)
        self.encoder_rate = encoder_rate
        self.table_factor = table_factor
        self.warmup_steps = warmup_steps
        self.total_steps = total_steps
        self.step = 0
        self._optimizers: dict[int, torch.optim.AdamW] = {}

    def of(self, shim: TorchShim) -> torch.optim.AdamW:
        if shim.id not in self._optimizers:
            layers = () if shim.pretrained else shim.module.modules()
            tables = dict.fromkeys(layer.weight for layer in layers if isinstance(layer, torch.nn.Embedding))
            weights = [weight for weight in shim.module.parameters() if weight.requires_grad and weight not in tables]
            groups = [
                {"params": [weight for weight in weights if weight.dim() > 1], "weight_decay": self.L2},
                {"params": [weight for weight in weights if weight.dim() <= 1], "weight_decay": 0.0},
                {"params": list(tables), "weight_decay": self.L2, "factor": self.table_factor},
            ]
            self._optimizers[shim.id] = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
        return self._optimizers[shim.id]

    def step_module(self, shim: TorchShim) -> None:
        optimizer = self.of(shim)
        factor = min(1, (self.step + 1) / (self.warmup_steps + 1)) * shim.rate_scale
        if self.total_steps:
            factor *= max(0, 1 - self.step / self.total_steps)
        for group in optimizer.param_groups:
            group["lr"] = factor * group.get("factor", 1) * (self.encoder_rate if shim.pretrained else self.learn_rate)
        if self.grad_clip:
            torch.nn.utils.clip_grad_norm_(shim.module.parameters(), self.grad_clip, error_if_nonfinite=True)
        optimizer.step()
        optimizer.zero_grad()

    def step_schedules(self) -> None:
        super().step_schedules()
        self.step += 1


@registry.optimizers("spacy-framesem.AdamW.v1")
def adamw(
    learn_rate: float = 1e-3,
    encoder_rate: float = 1e-4,
    table_factor: float = 1.0,
    warmup_steps: int = 0,
    total_steps: int = 0,
    weight_decay: float = 0.01,
    grad_clip: float = 1.0,
) -> Optimizer:
    """The rates rise over `warmup_steps`, and fall in a line to 0 at `total_steps` unless that is 0.

    table_factor: multiplies `learn_rate` for the embedding tables outside the pretrained encoder.
    """
    return AdamW(
        learn_rate,
        encoder_rate=encoder_rate,
        table_factor=table_factor,
        warmup_steps=warmup_steps,
        total_steps=total_steps,
        weight_decay=weight_decay,
        grad_clip=grad_clip,
    )


def torch_shims(nlp: Language) -> dict[str, TorchShim]:
    models = ((name, getattr(pipe, "model", None)) for name, pipe in nlp.pipeline)
    return {name: shim for name, model in models for shim in getattr(model, "shims", ()) if isinstance(shim, TorchShim)}


@registry.callbacks("spacy-framesem.decay_on_plateau.v1")
def decay_on_plateau(patience: int = 5, factor: float = 0.5) -> Callable[[Language, dict[str, Any]], None]:
    """For [training.before_update]: scale the rates by `factor` after `patience` evaluations without a gain.

    The state is in the pipeline's meta, beside the scores that it watches, and so in every checkpoint.
    """

    def before_update(nlp: Language, progress: dict[str, Any]) -> None:
        if progress["step"] == 0:
            nlp.meta[PLATEAU_KEY] = {"seen": nlp.meta.get("performance", {}), "best": -1.0, "stale": 0, "scale": 1.0}
        state = nlp.meta[PLATEAU_KEY]
        if (scores := nlp.meta.get("performance", {})) != state["seen"]:
            weights = nlp.config["training"]["score_weights"]
            score = sum((weight or 0) * (scores.get(name) or 0) for name, weight in weights.items())
            state.update(
                seen=dict(scores),
                stale=0 if score > state["best"] else state["stale"] + 1,
                best=max(score, state["best"]),
            )
            if state["stale"] >= patience:
                state.update(stale=0, scale=state["scale"] * factor)
        for shim in torch_shims(nlp).values():
            shim.rate_scale = state["scale"]

    return before_update
