"""The `frame_encoder` component: one vector for each word, computed once for the trees and all three heads."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import torch
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from torch import Tensor

from ..nn.memory import release_memory
from ..tokens.sentences import add_sentences
from ..tokens.words import Words, plain
from .shared import Shared

RELEASE_WORDS = 5000  # A batch of this size is worth the time of tidying the heap before it.


class Encoded(NamedTuple):
    words: Words
    vectors: Tensor


class FrameEncoder(Shared):
    """Its model has two more attributes: `prepare` gives the sizes and a first module, `featurizer` the inputs."""

    factory = "frame_encoder"
    parser: Any = None  # The chart parser that listens here, if there is one.
    featurizer: Any = None

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        sizes, weights = self.model.attrs["prepare"](self.vocab)
        self.build(**sizes)
        if weights:
            self.module.load_state_dict(weights)

    def build(self, **sizes: Any) -> None:
        super().build(**sizes)
        self.featurizer = self.model.attrs["featurizer"](self.vocab, **sizes)

    def annotate(self, docs: Sequence[Doc]) -> None:
        for doc in docs:
            add_sentences(doc)

    def cost(self, doc: Doc) -> int:
        """The length of the Doc in the encoder's own units."""
        return sum(len(self.featurizer.split(plain(token.text))) for token in doc)

    def identify(self, docs: Sequence[Doc]) -> Any:
        return [doc.to_array([ORTH, SPACY, SENT_START]).tobytes() for doc in docs]

    def compute(self, docs: Sequence[Doc], run: Callable[[tuple[Any, ...]], Any], training: bool) -> Encoded:
        words = Words.of(docs)
        if not training and len(words.texts) >= RELEASE_WORDS:
            release_memory()
        width = self.module.width
        return Encoded(words, run(self.featurizer.inputs(words, training)) if words.texts else torch.zeros(0, width))
