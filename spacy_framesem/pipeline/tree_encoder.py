"""The `tree_encoder` component: the GCN and the root-centred backbone, which the three heads share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..nn.batches import Graph, Syntax
from ..nn.memory import release_memory
from ..tokens.conventions import write_conventions
from ..tokens.nodes import ROOT, Nodes
from ..tokens.records import trees_of_doc
from ..tokens.trees import forest_version
from ..tokens.words import Words
from ..trees.heads import head_rules_of
from ..trees.labels import CHAIN, inventory
from .base import MAX_BATCH_TOKENS
from .grouping import scaled, segment_groups
from .shared import Shared
from .tree_source import OutsideParser

GROUP_WORDS = 4096
WINDOW_WORDS = 4000
WHOLE_WORDS = 2 * MAX_BATCH_TOKENS  # A batch of ordinary texts has no more.
SAMPLED_TEXTS = 1000  # An outside parser shows its labels on this many.


class Parsed(NamedTuple):
    words: Words
    nodes: Nodes
    graph: Graph
    syntax: Syntax
    labels: Mapping[str, int]

    def stands_alone(self, word: int, label: str) -> bool:
        """Whether the word is by itself a phrase with this label."""
        nodes = self.nodes
        node = nodes.parents[nodes.leaves[word]]
        return nodes.ends[node] - nodes.starts[node] == 1 and nodes.labels[node] == self.labels.get(label)

    def require_trees(self, documents: Iterable[int]) -> None:
        if not all(self.nodes.parsed[document] for document in documents):
            raise ValueError(
                "Frames need trees, and this Doc has none. Put a source of trees, such as chart_parser, before tree_encoder. "
                "For training, parse the data first with `framesem trees DATA.jsonl -o OUT.jsonl`, "
                "or list the parser in [training] annotating_components."
            )


class TreeEncoder(Shared):
    factory = "tree_encoder"
    listens_to = "frame_encoder"

    def __init__(self, vocab: Vocab, model: Model, name: str, head_rules: Mapping[str, str]) -> None:
        super().__init__(vocab, model, name)
        head_rules_of(tuple(head_rules.items()))
        self._head_rules = head_rules

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, list[str]] | None = None,
    ) -> None:
        """The labels are those given, or else the chart parser's, or else those of trees over the training data."""
        parser = self.upstream.parser
        docs = _with_trees(get_examples, nlp)
        labels = labels or (parser.cfg if parser else inventory(tree for doc in docs for tree in trees_of_doc(doc)))
        names = sorted({name for chain in labels["phrases"] for name in chain.split(CHAIN)} | set(labels["tags"]))
        if not names:
            raise ValueError(f"'{self.name}' found no tree in the training data: parse it first with `framesem trees`.")
        self.cfg["names"] = {name: at for at, name in enumerate(names, ROOT + 1)}
        self.build(input_width=self.upstream.module.width, labels=len(names) + ROOT + 1)

    def annotate(self, docs: Sequence[Doc]) -> None:
        """Add the sentences and the trees that are missing, so that a head also works when it runs alone."""
        parser = self.upstream.parser
        (parser if parser and not all(map(forest_version, docs)) else self.upstream).annotate(docs)
        for doc in docs if self._head_rules or self.vocab.lang != "en" else ():
            write_conventions(doc, self.vocab.lang, self._head_rules)

    def identify(self, docs: Sequence[Doc]) -> Any:
        return self.upstream.key(docs), [forest_version(doc) for doc in docs]

    def windows(self, docs: Sequence[Doc]) -> Iterator[Parsed]:
        """The output in one piece, which all the heads share, or for a long Doc in windows that bound its memory."""
        words, vectors = self.upstream.output(docs)
        if len(words.texts) > scaled(WHOLE_WORDS):
            for some, window in words.windows(scaled(WINDOW_WORDS)):
                release_memory()
                yield self._parsed(docs, window, vectors[some], self.model.predict)
            release_memory()
        elif words.texts:
            yield self.output(docs)

    def compute(self, docs: Sequence[Doc], run: Callable[[tuple[Any, ...]], Any], training: bool) -> Parsed:
        words, vectors = self.upstream.output(docs, training=training)
        return self._parsed(docs, words, vectors, run)

    def _parsed(self, docs: Sequence[Doc], words: Words, vectors: Any, run: Callable[[tuple[Any, ...]], Any]) -> Parsed:
        nodes = Nodes.of(docs, words, self.cfg["names"])
        arrays: Any = nodes.labels, nodes.starts, nodes.ends, nodes.parents, nodes.leaves, nodes.labels[nodes.leaves]
        graph = Graph(*arrays, nodes.depth)  # type: ignore[call-arg]
        rows = words.segments_in(nodes.parsed)
        syntax = run((vectors, graph, segment_groups(words.segments, rows, GROUP_WORDS)))
        return Parsed(words, nodes, graph, syntax, self.cfg["names"])


def _with_trees(get_examples: Callable[[], Iterable[Example]], nlp: Language | None) -> Iterator[Doc]:
    for example in get_examples():
        yield from (example.predicted, example.reference)
    for _, pipe in nlp.components if nlp else ():  # A frozen one is out of `pipeline` just now.
        if isinstance(pipe, OutsideParser):
            yield from pipe.pipe(example.predicted.copy() for example in islice(get_examples(), SAMPLED_TEXTS))
