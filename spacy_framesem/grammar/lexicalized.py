"""A head-driven model of trees, in the manner of Collins's first.

A phrase makes its head child, and then its other children outwards on each side until it stops. Each of those
gets its label, its head's tag and its head word, given the phrase's own head word.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any

from ..trees.heads import headed
from ..trees.outline import Node
from ..trees.tree import ROOT, Tree
from .rules import Event

HEAD, SIBLING, TAG, WORD = "head", "sibling", "tag", "word"
LEFT, RIGHT, STOP, LEAF = "<", ">", "", "*"
_NOVELTY = 4  # Witten and Bell's weight on the number of distinct outcomes of a context.
_FLOOR = 1e-7

# An event is its kind, its outcome and its context. Each kind backs off through these parts of the context.
_BACKOFFS = {
    # The phrase, its parent, its head's tag, its head word.
    HEAD: [(0, 1, 2, 3), (0, 1, 2), (0, 2), (0,)],
    # The phrase, its head child, the side, the sibling before, the head's tag, the head word, the phrase's parent.
    SIBLING: [(0, 1, 2, 3, 4, 5), (0, 1, 2, 3, 4, 6), (0, 1, 2, 3, 4), (0, 1, 2, 3), (0, 2, 3), (0, 2)],
    # The sibling, the phrase, the side, the sibling before, the head's tag, the head word.
    TAG: [(0, 1, 2, 3, 4, 5), (0, 1, 2, 3, 4), (0, 1, 2), (0,)],
    # The sibling's tag, the sibling, the phrase, the side, the head's tag, the head word.
    WORD: [(0, 1, 2, 3, 4, 5), (0, 1, 2, 3, 4), (0, 1, 2), (0,)],
}


def events_of(tree: Tree) -> Iterator[Event]:
    nodes = headed(tree, function_words=True)
    # A noun phrase of words alone behaves unlike one that holds phrases, so it gets a label of its own.
    flat = {node.below for node, children, _, _ in nodes if node.label == "NP" and all(c.is_word for c in children)}

    def label(node: Node) -> str:
        return LEAF + node.label if node.is_word else "NP-flat" if node.below in flat else node.label

    def dependent(name: str, phrase: str, side: str, before: str, head: tuple[str, str], at: int) -> Iterator[Event]:
        if not name.startswith(LEAF):
            yield TAG, tree.tags[at], name, phrase, side, before, *head
        yield WORD, tree.words[at], tree.tags[at], name, phrase, side, *head

    parents = {0: ""}
    for node, children, chosen, words in nodes:
        phrase, labels = label(node), [label(child) for child in children]
        head = tree.tags[words[chosen]], tree.words[words[chosen]]
        if node.label == ROOT and not node.below:
            yield from dependent(ROOT, "", "", "", ("", ""), words[chosen])
        yield HEAD, labels[chosen], phrase, parents[node.below], *head
        for side, others in ((LEFT, range(chosen - 1, -1, -1)), (RIGHT, range(chosen + 1, len(children)))):
            before = ""
            for at in others:
                yield SIBLING, labels[at], phrase, labels[chosen], side, before, *head, parents[node.below]
                yield from dependent(labels[at], phrase, side, before, head, words[at])
                before = labels[at]
            yield SIBLING, STOP, phrase, labels[chosen], side, before, *head, parents[node.below]
        parents.update({child.below: phrase for child in children})


class HeadModel:
    """`word_given_tag` gives the unlexicalised probability of a word, to which the model backs off last."""

    def __init__(self, events: Mapping[Event, int], word_given_tag: Callable[[str, str], float]) -> None:
        self._word_given_tag = word_given_tag
        self._levels: dict[str, list[tuple[Any, dict[Any, Counter[str]]]]] = {
            kind: [(itemgetter(*(2 + part for part in parts)), defaultdict(Counter)) for parts in backoffs]
            for kind, backoffs in _BACKOFFS.items()
        }
        for event, count in events.items():
            for context_of, table in self._levels[event[0]]:
                table[context_of(event)][event[1]] += count
        self._total = lru_cache(maxsize=2**16)(
            lambda kind, level, context: self._levels[kind][level][1][context].total()
        )
        self._log_probability = lru_cache(maxsize=2**16)(self._event_log_probability)

    def log_probability(self, tree: Tree) -> float:
        return sum(map(self._log_probability, events_of(tree)))

    def _seen(self, event: Event) -> Iterator[tuple[Counter[str], int, float]]:
        """From the narrowest context that was seen: its outcomes, their total, and how far it is trusted."""
        for level, (context_of, table) in enumerate(self._levels[event[0]]):
            if outcomes := table.get(context := context_of(event)):
                total = self._total(event[0], level, context)
                yield outcomes, total, total / (total + _NOVELTY * len(outcomes))

    def _event_log_probability(self, event: Event) -> float:
        probability, left = 0.0, 1.0
        for outcomes, total, trust in self._seen(event):
            probability += left * trust * outcomes[event[1]] / total
            left *= 1 - trust
        last = self._word_given_tag(event[1], event[2]) if event[0] == WORD else 0
        return math.log(probability + left * (last or _FLOOR))

    def draw(self, kind: str, context: Event, generator: random.Random) -> str | None:
        """An outcome, or None if the context was never seen at all."""
        chosen = None
        for outcomes, _, trust in self._seen((kind, "", *context)):
            chosen = outcomes
            if generator.random() < trust:
                break
        return generator.choices(list(chosen), list(chosen.values()))[0] if chosen else None
