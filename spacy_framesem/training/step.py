"""One training step."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
from spacy.language import Language
from spacy.training import Example

from ..pipeline.base import Component
from ..pipeline.shared import Shared


class Stepper:
    """Cuts a batch into `accumulate_gradient` parts and, on a CPU, gives each part its own share of the cores.

    That is faster than sharing each operation among all cores, since most of the operations are small.
    """

    def __init__(self, nlp: Language, settings: Mapping[str, Any], *, on_cpu: bool) -> None:
        self._nlp = nlp
        self._settings = settings
        self._parts = settings["accumulate_gradient"]
        self._cores = torch.get_num_threads()
        ours = all(isinstance(pipe, Component) or name in settings["frozen_components"] for name, pipe in nlp.pipeline)
        self._threads = (
            min(self._parts, self._cores) if on_cpu and ours and not settings["annotating_components"] else 1
        )
        self._pool = ThreadPoolExecutor(self._threads)

    def step(self, batch: Sequence[Example]) -> Counter[str]:
        """Returns each component's loss."""
        parts = [batch[first :: self._parts] for first in range(self._parts)]
        losses: Counter[str] = Counter()
        for part_losses in (self._pool.map if self._threads > 1 else map)(self._gradients, parts):
            losses.update(part_losses)
        torch.set_num_threads(self._cores)
        for name, pipe in self._nlp.pipeline:
            if name not in self._settings["frozen_components"] and getattr(pipe, "is_trainable", False):
                pipe.finish_update(self._settings["optimizer"])  # type: ignore[attr-defined]
        self._settings["optimizer"].step_schedules()
        return losses

    def _gradients(self, examples: Sequence[Example]) -> Any:
        torch.set_num_threads(self._cores // self._threads)
        losses = self._nlp.update(
            list(examples),
            drop=self._settings["dropout"],
            sgd=False,  # type: ignore[arg-type]
            exclude=self._settings["frozen_components"],
            annotates=self._settings["annotating_components"],
        )
        for _, pipe in self._nlp.pipeline:
            if isinstance(pipe, Shared):
                pipe.backpropagate()
        return losses
