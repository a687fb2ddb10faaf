"""What all of our components share: batching, finding their upstream, and saving."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly
import torch
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..errors import InputError
from ..nn.weights import weights_from_bytes, weights_to_bytes
from ..tokens import constituents
from .bridge import shim_of
from .grouping import scaled

FORMAT_VERSION = 1
WEIGHTS_FILE = "model.safetensors"
SETTINGS_FILE = "settings.json"
MAX_BATCH_TOKENS = 12_000

constituents.install()
if hasattr(os, "register_at_fork"):
    # OpenMP's threads do not survive a fork, and a child that waits for them hangs.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class Annotator:
    """spaCy's calls for a component that has `annotate`, and is saved as a few named files."""

    name: str
    get_error_handler: Any

    def annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError

    def to_files(self) -> dict[str, bytes]:
        raise NotImplementedError

    def from_files(self, files: Mapping[str, bytes]) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self.annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.from_files(srsly.msgpack_loads(data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_files(Path(path), self.to_files())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.from_files(read_files(Path(path)))
        return self


def read_files(folder: Path) -> dict[str, bytes]:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()
    }


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"the saved pipeline names a file outside its folder: {name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _batches(stream: Iterable[Doc], batch_size: int) -> Iterator[list[Doc]]:
    """Never reads ahead, so that every component is at the same batch and the encoder runs once for all."""
    docs: list[Doc] = []
    tokens = 0
    for doc in stream:
        docs.append(doc)
        tokens += len(doc)
        if len(docs) >= batch_size or tokens >= scaled(MAX_BATCH_TOKENS):
            yield docs
            docs, tokens = [], 0
    if docs:
        yield docs


class Component(Annotator, TrainablePipe):
    """A component with one torch module. `cfg["sizes"]` holds what, beside the config, builds that module."""

    listens_to: ClassVar[str | None] = None

    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        TrainablePipe.__init__(self, vocab, model, name)
        self._upstream: Any = None

    @property
    def module(self) -> Any:
        return shim_of(self.model).module

    @property
    def upstream(self) -> Any:
        if self._upstream is None:
            raise ValueError(
                f"'{self.name}' needs the '{self.listens_to}' that it was trained with before it in the pipeline."
            )
        return self._upstream

    def link(self, upstream: Any) -> None:
        self._upstream = upstream

    def build(self, **sizes: Any) -> None:
        self.cfg["sizes"] = sizes
        shim_of(self.model).module = self.model.attrs["build"](**sizes)

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.upstream.annotate(docs)
        self.set_annotations(docs, self.predict(docs))

    def to_files(self) -> dict[str, bytes]:
        files = {SETTINGS_FILE: json.dumps({"format": FORMAT_VERSION, **self.cfg}).encode()}
        return files | ({WEIGHTS_FILE: weights_to_bytes(self.module.state_dict())} if "sizes" in self.cfg else {})

    def from_files(self, files: Mapping[str, bytes]) -> None:
        if SETTINGS_FILE not in files:
            raise InputError(f"the saved '{self.name}' has no {SETTINGS_FILE}")
        self.cfg = json.loads(files[SETTINGS_FILE])
        if (version := self.cfg.pop("format")) > FORMAT_VERSION:
            raise InputError(f"'{self.name}' was saved in format {version}: upgrade spacy-framesem to load it")
        if "sizes" in self.cfg:
            with torch.random.fork_rng(devices=[]):
                self.build(**self.cfg["sizes"])
            device = shim_of(self.model).device
            weights = {name: weight.to(device) for name, weight in weights_from_bytes(files[WEIGHTS_FILE]).items()}
            self.module.load_state_dict(weights, assign=True)


class Head(Component):
    """A component with a loss of its own."""

    def loss_inputs(self, examples: Sequence[Example]) -> tuple[Any, ...] | None:
        """The module's arguments, or None if the examples have nothing to teach it."""
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if (inputs := self.loss_inputs(examples)) is not None:
            loss, backprop = self.model.begin_update(inputs)
            tokens = sum(len(example.predicted) for example in examples)
            backprop([torch.full_like(loss, 1 / tokens)])
            losses[self.name] += loss.item() / tokens
        if sgd:
            self.finish_update(sgd)
        return losses
