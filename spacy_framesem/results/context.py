"""Add to frames what their trees and their neighbours say: heads, phrase types, negation, modals and parents."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ..frames.frame import Context, Frame, Head, Role
from ..trees.heads import PENN, HeadRules, head_word
from ..trees.outline import Outline
from ..trees.tree import Tree
from .lemmas import lemma_of
from .nesting import parents_of
from .polarity import Polarity


class Conventions(NamedTuple):
    """Our rules for lemmas, negation and modals are those of English."""

    english: bool = True
    head_rules: HeadRules = PENN


class ParsedText:
    """tree: over all of a text's words. starts, ends: their characters. sentences: first words, then the word count."""

    def __init__(
        self, tree: Tree, starts: Sequence[int], ends: Sequence[int], sentences: Sequence[int], conventions: Conventions
    ) -> None:
        self._english, self._head_rules = conventions
        self._outline = Outline(tree)
        self._starts, self._ends, self._sentences = starts, ends, sentences
        self._polarity = Polarity(self._outline, list(pairwise(sentences)) if self._english else [])
        self._heads: dict[tuple[int, int], tuple[Head | None, str | None]] = {}

    def described(self, frames: Sequence[Frame]) -> Iterator[Frame]:
        """frames: in text order."""
        for after, group in groupby(frames, lambda frame: bisect_right(self._sentences, self._first_word(frame))):
            some = list(group)
            sentence = self._starts[self._sentences[after - 1]], self._ends[self._sentences[after] - 1]
            for frame, parent in zip(some, parents_of(some), strict=True):
                roles = frame.roles and tuple([self._role(role) for role in frame.roles])
                word = self._predicate(frame)
                negated = word in self._polarity.negated if self._english else None
                context = Context(sentence, negated, self._polarity.modals.get(word), parent)
                yield Frame(
                    frame.target, frame.name, frame.lexical_unit, roles, frame.score, frame.alternatives, context
                )

    def _first_word(self, frame: Frame) -> int:
        return min(bisect_right(self._ends, frame.target[0][0]), len(self._ends) - 1)

    def _predicate(self, frame: Frame) -> int:
        """The target's word, or its support verb: "did not launch an attack" has its Assailant before the verb."""
        word = self._first_word(frame)
        verb = self._polarity.objects.get(word)
        if verb is None or word in self._polarity.negated:
            return word
        return verb if any(role.core and role.spans[0][1] <= self._starts[verb] for role in frame.roles or ()) else word

    def _role(self, role: Role) -> Role:
        span = role.spans[0] if len(role.spans) == 1 else max(role.spans, key=lambda span: span[1] - span[0])
        if span not in self._heads:
            self._heads[span] = self._head(*span)
        return Role(*role[:4], *self._heads[span])

    def _head(self, start: int, end: int) -> tuple[Head | None, str | None]:
        """The head of the characters, and their label if they are one constituent."""
        nodes = self._outline.within(bisect_right(self._ends, start), bisect_left(self._starts, end))
        if not nodes:
            return None, None
        word, tree = head_word(self._outline, nodes, self._head_rules), self._outline.tree
        lemma = lemma_of(tree.words[word], tree.tags[word]) if self._english else tree.words[word]
        head = Head((self._starts[word], self._ends[word]), lemma)
        return head, (nodes[0].label or None) if len(nodes) == 1 else None
