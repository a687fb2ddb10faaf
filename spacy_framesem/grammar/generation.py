"""Random sentences from a grammar."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from ..trees.tree import ROOT
from .lexicalized import HEAD, LEAF, LEFT, RIGHT, SIBLING, TAG, WORD, HeadModel
from .parser import Parser
from .rules import Grammar, Word
from .unknown import is_class

MAX_EXPANSIONS = 2000

Expand = Callable[[Any], Sequence[Any] | None]  # A node's children, or None if it has no rule.


class Sample(NamedTuple):
    """`abandoned` counts the draws that met a symbol with no rule, or had not ended after MAX_EXPANSIONS."""

    sentences: Counter[str]
    abandoned: int

    @property
    def lengths(self) -> Counter[int]:
        return Counter(len(sentence.split()) for sentence in self.sentences.elements())


def generate(grammar: Grammar, count: int, *, seed: int = 0) -> Sample:
    """`count` draws, in each of which a symbol's rule is chosen in proportion to its weight."""
    generator = random.Random(seed)
    heads = Parser(grammar).heads if grammar.events else None
    expand = _by_heads(heads, generator) if heads else _by_rules(grammar, generator)
    drawn = Counter(_draw(None if heads else grammar.start, expand) for _ in range(count))
    return Sample(Counter({sentence: n for sentence, n in drawn.items() if sentence}), drawn[None])


def _draw(start: Any, expand: Expand) -> str | None:
    words, pending = [], [start]
    for _ in range(MAX_EXPANSIONS):
        if (children := expand(pending.pop())) is None:
            return None
        pending += reversed(children)
        while pending and isinstance(pending[-1], Word):
            words.append(pending.pop().text)
        if not pending:
            return " ".join(words)
    return None


def _by_rules(grammar: Grammar, generator: random.Random) -> Expand:
    options: dict[str, dict[Any, float]] = defaultdict(dict)
    for rule, weight in grammar.rules.items():
        if weight and not (rule.is_lexical and is_class(rule.children[0][0])):
            options[rule.parent][rule.children] = weight
    tables = {parent: (list(weights), list(accumulate(weights.values()))) for parent, weights in options.items()}

    def expand(symbol: str) -> Sequence[Any] | None:
        return generator.choices(tables[symbol][0], cum_weights=tables[symbol][1])[0] if symbol in tables else None

    return expand


def _by_heads(model: HeadModel, generator: random.Random) -> Expand:
    """A node is its label, its parent's, its head's tag and its head word. None stands for the whole tree."""

    def draw(kind: str, *context: str) -> str:
        return model.draw(kind, context, generator) or ""

    def node(label: str, parent: str, tag: str, word: str) -> Any:
        return Word(word) if label.startswith(LEAF) else (label, parent, tag, word)

    def dependent(label: str, phrase: str, side: str, before: str, *head: str) -> Any:
        tag = label[1:] if label.startswith(LEAF) else draw(TAG, label, phrase, side, before, *head)
        return node(label, phrase, tag, draw(WORD, tag, label, phrase, side, *head))

    def expand(given: Any) -> Sequence[Any] | None:
        phrase, parent, *head = given or dependent(ROOT, "", "", "", "", "")
        if not (chosen := draw(HEAD, phrase, parent, *head)) or not all(head):
            return None
        sides: dict[str, list[Any]] = {LEFT: [], RIGHT: []}
        for side, others in sides.items():
            before = ""
            while label := draw(SIBLING, phrase, chosen, side, before, *head, parent):
                others.append(dependent(label, phrase, side, before, *head))
                before = label
        return [*sides[LEFT][::-1], node(chosen, phrase, *head), *sides[RIGHT]]

    return expand
