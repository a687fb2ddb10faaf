"""A grammar: weighted rules, and how they relate to a treebank's trees."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..trees.outline import Outline
from ..trees.transforms import annotate_parents, binarize, debinarize, strip_parents
from ..trees.tree import Tree

TOLERANCE = 1e-3  # On the sum of a symbol's weights, so that 0.333 three times passes.


class Word(NamedTuple):
    """A terminal. Every other symbol is a plain string."""

    text: str

    def __str__(self) -> str:
        return f'"{self.text}"' if "'" in self.text else f"'{self.text}'"


class Rule(NamedTuple):
    parent: str
    children: tuple[str | Word, ...]

    @property
    def is_lexical(self) -> bool:
        return len(self.children) == 1 and isinstance(self.children[0], Word)

    def __str__(self) -> str:
        return f"{self.parent} -> {' '.join(map(str, self.children))}"


@dataclass(frozen=True)
class Shape:
    """The transforms between a treebank's trees and the grammar's own.

    markov: how many earlier siblings a binarised rule recalls. None leaves the rules whole.
    parent: whether phrases, and the `marked_tags`, carry their parent's label.
    """

    markov: int | None = None
    parent: bool = False
    marked_tags: frozenset[str] = frozenset()

    def apply(self, tree: Tree) -> Tree:
        tree = tree if self.markov is None else binarize(tree, self.markov)
        return annotate_parents(tree, self.marked_tags) if self.parent else tree

    def undo(self, tree: Tree) -> Tree:
        tree = tree if self.markov is None else debinarize(tree)
        return strip_parents(tree) if self.parent else tree


Event = tuple[str, ...]


@dataclass(frozen=True)
class Grammar:
    """
    shape: None for a grammar that was written by hand.
    events: the counts of a lexicalised grammar, whose `rules` only propose the trees that it judges.
    """

    start: str
    rules: Mapping[Rule, float]
    shape: Shape | None = None
    events: Mapping[Event, int] | None = None

    def totals(self) -> dict[str, float]:
        totals: dict[str, float] = defaultdict(float)
        for rule, weight in self.rules.items():
            totals[rule.parent] += weight
        return totals

    def normalized(self) -> "Grammar":
        """The grammar with each symbol's weights scaled to sum to 1."""
        totals = self.totals()
        return replace(
            self, rules={rule: weight / totals[rule.parent] for rule, weight in self.rules.items() if weight}
        )

    def complaints(self) -> list[str]:
        """What is odd about the grammar, though it can be used."""
        totals = self.totals()
        used = dict.fromkeys(child for rule in self.rules for child in rule.children if isinstance(child, str))
        sums = [
            f"the weights of {name} sum to {total:g}, not 1"
            for name, total in totals.items()
            if abs(total - 1) > TOLERANCE
        ]
        return sums + [f"{name} has no rule; if it is a word, put it in quotes" for name in used if name not in totals]


def rules_of(tree: Tree) -> Iterator[Rule]:
    """The rules that make the tree, from the implied root down to the words."""
    for node, children in Outline(tree).expansions():
        yield Rule(node.label, tuple([child.label for child in children]))
    yield from (Rule(tag, (Word(word),)) for tag, word in zip(tree.tags, tree.words, strict=True))
