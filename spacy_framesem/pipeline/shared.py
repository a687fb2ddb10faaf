"""Components whose output later components read, and through which their gradients flow."""

import threading
import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer
from torch import Tensor

from .base import Component
from .bridge import shim_of


@dataclass
class _Pass:
    """A forward pass that awaits its backward one. The listeners' gradients gather in `leaves`."""

    docs: Sequence[Doc]
    result: Any
    leaves: Sequence[Tensor]
    backprop: Callable[[Any], None]
    dependants: list["Shared"] = field(default_factory=list)


class _Latest(threading.local):
    """A thread's latest batch. Nothing large sits on the Docs, and nothing here keeps them alive."""

    key: Any = None
    result: Any = None
    batch: Any = None
    unfinished: _Pass | None = None

    def __reduce__(self) -> Any:
        return type(self), ()


class Shared(Component):
    """Runs when the first listener asks, and backpropagates just before its update.

    No listener is special, so any of them can be disabled or frozen, or have nothing to learn from a batch.
    """

    factory: ClassVar[str]

    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        super().__init__(vocab, model, name)
        self.listener_map: dict[str, list[Model]] = {}
        self._latest = _Latest()

    def identify(self, docs: Sequence[Doc]) -> Any:
        """A value that differs whenever the output for the Docs would."""
        raise NotImplementedError

    def compute(self, docs: Sequence[Doc], run: Callable[[tuple[Any, ...]], Any], training: bool) -> Any:
        """Prepare the module's arguments, `run` it, and return what listeners get."""
        raise NotImplementedError

    def key(self, docs: Sequence[Doc]) -> Any:
        return shim_of(self.model).revision, self.identify(docs)

    def output(self, docs: Sequence[Doc], *, training: bool = False) -> Any:
        if training:
            return self._training_output(docs)
        key = self.key(docs)
        if self._latest.key != key:
            self._latest.key = self._latest.result = None
            self._latest.result = self.compute(docs, self.model.predict, False)
            self._latest.key = key
        return self._latest.result

    def is_learning(self, docs: Sequence[Doc]) -> bool:
        """Whether this component, or one before it, is being updated on the batch rather than frozen."""
        own = self._latest.batch == [weakref.ref(doc) for doc in docs]
        return own or (self.listens_to is not None and self.upstream.is_learning(docs))

    def _training_output(self, docs: Sequence[Doc]) -> Any:
        if self._latest.unfinished and self._latest.unfinished.docs == docs:
            return self._latest.unfinished.result
        self.backpropagate()
        learning = self.is_learning(docs)
        started = _Pass(docs, None, (), lambda gradients: None)

        def run(inputs: tuple[Any, ...]) -> Any:
            if learning:
                outputs, started.backprop = self.model.begin_update(inputs)
            else:
                outputs = self.model.predict(inputs)
            tensors = outputs if isinstance(outputs, tuple) else (outputs,)
            started.leaves = [(t.detach() if learning else t.float().clone()).requires_grad_(learning) for t in tensors]
            return outputs._make(started.leaves) if isinstance(outputs, tuple) else started.leaves[0]  # type: ignore[attr-defined]

        started.result = self.compute(docs, run, True)
        self._latest.unfinished = started
        if self.listens_to:
            self.upstream._latest.unfinished.dependants.append(self)
        return started.result

    def backpropagate(self) -> None:
        finished, self._latest.unfinished = self._latest.unfinished, None
        if finished:
            for dependant in finished.dependants:
                dependant.backpropagate()
            finished.backprop([leaf.grad for leaf in finished.leaves])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        self.backpropagate()
        self._latest.batch = [weakref.ref(example.predicted) for example in examples]
        if sgd:
            self.finish_update(sgd)
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)  # spaCy's logger has a column for every trainable component.
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.backpropagate()
        super().finish_update(sgd)

    # spaCy links components through the members below whenever a pipeline changes.

    @property
    def listeners(self) -> list[Model]:
        return [model for models in self.listener_map.values() for model in models]

    @property
    def listening_components(self) -> list[str]:
        return list(self.listener_map)

    def add_listener(self, listener: Model, component_name: str) -> None:
        self.listener_map[component_name] = [listener]

    def remove_listener(self, listener: Model, component_name: str) -> bool:
        return self.listener_map.pop(component_name, None) is not None

    def find_listeners(self, component: Any) -> None:
        if isinstance(component, Component) and component.listens_to == self.factory:
            component.link(self)
            self.add_listener(component.model, component.name)
