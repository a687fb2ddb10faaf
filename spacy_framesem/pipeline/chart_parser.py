"""The `chart_parser` component: trees and tags from the shared encoder."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..nn.batches import Group
from ..nn.chart import GoldTrees, ParsedTrees
from ..tokens.nodes import read_tables
from ..tokens.records import trees_of_doc
from ..tokens.trees import Forest, Table, forest_version
from ..tokens.words import Words
from ..trees.labels import CHAIN, chains_of, inventory
from .base import Head
from .grouping import padded, segment_groups, unpadded
from .tree_source import score_trees, set_trees, unparsed

GROUP_WORDS = 1024


class ChartParser(Head):
    listens_to = "frame_encoder"

    def link(self, upstream: Any) -> None:
        super().link(upstream)
        upstream.parser = self

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, list[str]] | None = None,
    ) -> None:
        labels = labels or inventory(tree for example in get_examples() for tree in trees_of_doc(example.reference))
        if not labels["phrases"]:
            raise ValueError(f"'{self.name}' found no gold tree in the training data.")
        self.cfg.update(labels)
        self.build(input_width=self.upstream.module.width, labels=len(labels["phrases"]), tags=len(labels["tags"]))

    def predict(self, docs: Sequence[Doc]) -> list[Forest | None]:
        """A Doc that already has trees keeps them, and gets None."""
        words, vectors = self.upstream.output(docs)
        wanted = unparsed(docs, words)
        rows = words.segments_in(wanted)
        if not len(rows):
            return [None] * len(docs)
        groups = segment_groups(words.segments, rows, GROUP_WORDS)
        names, phrases, tags = self._tables(words, groups, self.model.predict((vectors, groups)))
        leaves = np.column_stack([words.starts, words.ends, tags])
        cuts = phrases[:, 0].searchsorted(words.documents)
        phrases = np.column_stack([words.starts[phrases[:, 0]], words.ends[phrases[:, 1]], phrases[:, 2]])
        return [
            Forest(names, phrases[cuts[at] : cuts[at + 1]], leaves[words.documents[at] : words.documents[at + 1]])
            if wanted[at]
            else None
            for at in range(len(docs))
        ]

    def set_annotations(self, docs: Sequence[Doc], forests: Sequence[Forest | None]) -> None:
        for doc, forest in zip(docs, forests, strict=True):
            if forest:
                set_trees(doc, forest)

    def _tables(
        self, words: Words, groups: Sequence[Group], found: Sequence[ParsedTrees]
    ) -> tuple[list[str], Table, Table]:
        """The names, the phrases (first word, last word, name) in preorder, and each word's tag."""
        names, chains = self._chains
        tags = np.zeros(len(words.texts), dtype=np.int64)
        tables = []
        for group, (spans, labels, group_tags) in zip(groups, found, strict=True):
            positions, real = group.positions, unpadded(group)
            tags[positions[real]] = group_tags[real]
            tables.append(np.column_stack([spans[:, 1:] + positions[spans[:, 0], :1], labels]))
        table = np.concatenate(tables)
        table = table[np.lexsort((-table[:, 1], table[:, 0]))]
        links = chains[table[:, 2]]
        row, link = np.nonzero(links >= 0)
        return names, np.column_stack([table[row, :2], links[row, link]]), tags

    def build(self, **sizes: Any) -> None:
        super().build(**sizes)
        chains = [chain.split(CHAIN) for chain in self.cfg["phrases"]]
        names = list(dict.fromkeys([*self.cfg["tags"], *(label for chain in chains for label in chain)]))
        self._chains = names, padded([[names.index(label) for label in chain] for chain in chains], -1)

    def loss_inputs(self, examples: Sequence[Example]) -> tuple[Any, ...] | None:
        references = [example.reference for example in examples]
        if not any(map(forest_version, references)):
            return None
        words, vectors = self.upstream.output([example.predicted for example in examples], training=True)
        names = ["", *self._chains[0]]
        phrases, tags, parsed = read_tables(references, words, {name: at for at, name in enumerate(names)})
        known = {chain: at for at, chain in enumerate(self.cfg["phrases"])}
        chains = chains_of((start, end, names[label]) for start, end, label in phrases.tolist())
        gold = np.array([(*span, known.get(chain, -1)) for span, chain in chains.items()], dtype=np.int64).reshape(
            -1, 3
        )
        tags = np.where(tags <= len(self.cfg["tags"]), tags - 1, -1)

        rows = words.segments_in(parsed)
        groups = segment_groups(words.segments, rows, GROUP_WORDS)
        segment_start = words.segments[words.segment_of[gold[:, 0]]]
        golds = []
        for positions, _ in groups:
            phrase, row = np.nonzero(segment_start[:, None] == positions[:, 0])
            spans = np.column_stack([row, gold[phrase, :2] - segment_start[phrase, None] - [0, 1]])
            golds.append(GoldTrees(spans, gold[phrase, 2], tags[positions]))  # type: ignore[arg-type]
        return vectors, groups, golds

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return score_trees(self, examples)
