"""Recognition, the best trees, and the probabilities of trees and sentences."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..trees.brackets import unescape
from ..trees.transforms import is_partial, without_parent
from ..trees.tree import ROOT, ROOT_LABELS, Phrase, Tree
from .chart import Chart, Step
from .compiled import Compiled
from .lexicalized import HeadModel
from .rules import Grammar, Rule, Shape, Word, rules_of
from .unknown import terminals_of

MAX_WORDS = 500
MAX_CELLS = 40_000_000  # Spans times symbols, at 8 bytes each.
PROPOSALS = 200  # The trees that a lexicalised grammar judges for each sentence.
_PART_WORDS = 80
_NO_TAG, _FRAGMENTS = "XX", "FRAG"

Sentence = str | Sequence[str]


class Parse(NamedTuple):
    tree: Tree
    log_probability: float

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)


class Parser:
    """A sentence is a list of words, or a string to split at spaces. Logarithms are natural."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.compiled = Compiled(grammar)
        self.max_words = min(MAX_WORDS, math.isqrt(2 * MAX_CELLS // len(self.compiled.symbols)) - 1)

    def recognizes(self, sentence: Sentence) -> bool:
        return self.chart(sentence, summing=False).total > -math.inf

    def best(self, sentence: Sentence) -> Parse | None:
        """None if a grammar written by hand has no tree. A treebank's joins the best fragments, with probability 0."""
        words = _words(sentence)
        if self.grammar.shape is None or not words:
            return next(iter(self.k_best(words, 1)), None)
        if len(words) <= self.max_words and (parses := self.k_best(words, 1)):
            return parses[0]
        return Parse(self._from_fragments(words), -math.inf)

    def k_best(self, sentence: Sentence, k: int) -> list[Parse]:
        """Best first, and fewer than `k` if there are no more."""
        words = _words(sentence)
        if not words:
            return []
        found = self.chart(words, summing=False).derivations((0, 0, len(words)), max(k, PROPOSALS) if self.heads else k)
        parses = [Parse(self._tree(words, steps), score) for score, steps in found]
        if self.heads:
            terminals = self.terminals(words)
            judged = (Parse(tree, self.heads.log_probability(replace(tree, words=terminals))) for tree, _ in parses)
            return sorted(judged, key=lambda parse: -parse.log_probability)[:k]
        return parses

    def sentence_log_probability(self, sentence: Sentence) -> float:
        """The sum over all trees. For a lexicalised grammar it is over the proposed ones, and so a lower bound."""
        if self.heads:
            return float(np.logaddexp.reduce([parse.log_probability for parse in self.k_best(sentence, PROPOSALS)]))
        return self.chart(sentence, summing=True).total

    def tree_log_probability(self, tree: Tree) -> float:
        """The product of the weights of the tree's rules."""
        tree = replace(tree, words=self.terminals(tree.words))
        if self.heads:
            return self.heads.log_probability(tree)
        top, *rules = rules_of((self.grammar.shape or Shape()).apply(tree))
        if self.grammar.start in ROOT_LABELS:
            rules.append(Rule(self.grammar.start, top.children))
        elif top != Rule(ROOT, (self.grammar.start,)):
            return -math.inf
        # A word that stands inside a long rule has itself, in quotes, for a tag.
        bare: dict[str | Word, str | Word] = {
            tag: Word(word) for tag, word in zip(tree.tags, tree.words, strict=True) if tag == f"'{word}'"
        }
        spelt = (
            Rule(parent, tuple(bare.get(child, child) for child in children))
            for parent, children in rules
            if parent not in bare
        )
        weights = [self.grammar.rules.get(rule, 0) for rule in spelt]
        return sum(map(math.log, weights)) if all(weights) else -math.inf

    def why_not(self, sentence: Sentence) -> str:
        """What to tell of a sentence that has no tree."""
        unknown = [
            word for word in dict.fromkeys(self.terminals(_words(sentence))) if word not in self.compiled.lexicon
        ]
        return f"no parse: the grammar lacks {', '.join(map(repr, unknown))}" if unknown else "no parse"

    def terminals(self, words: Sequence[str]) -> tuple[str, ...]:
        return tuple(terminals_of(words, self.compiled.lexicon) if self.grammar.shape else words)

    def chart(self, sentence: Sentence, *, summing: bool) -> Chart:
        words = _words(sentence)
        if len(words) > self.max_words:
            raise InputError(f"the sentence has {len(words)} words, and this grammar's limit is {self.max_words}")
        return Chart(self.compiled, self.terminals(words), summing=summing)

    @cached_property
    def heads(self) -> HeadModel | None:
        if not self.grammar.events:
            return None
        marked: dict[str, list[str]] = defaultdict(list)
        for tag in {rule.parent for rule in self.grammar.rules if rule.is_lexical}:
            marked[without_parent(tag)].append(tag)

        def word_given_tag(word: str, tag: str) -> float:
            weights = [self.grammar.rules.get(Rule(form, (Word(word),)), 0) for form in marked.get(tag, [tag])]
            return math.fsum(weights) / len(weights)

        return HeadModel(self.grammar.events, word_given_tag)

    def _tree(self, words: Sequence[str], steps: Iterable[Step]) -> Tree:
        tags = [_NO_TAG] * len(words)
        phrases: list[Phrase] = []
        for (number, start, end), children in steps:
            symbol = self.compiled.symbols[number]
            if not children:
                tags[start] = symbol if isinstance(symbol, str) else f"'{words[start]}'"
            elif isinstance(symbol, str) and (phrases or symbol not in ROOT_LABELS):
                phrases.append(Phrase(start, end, symbol))
        return (self.grammar.shape or Shape()).undo(Tree(tuple(words), tuple(tags), tuple(phrases)))

    def _from_fragments(self, words: Sequence[str]) -> Tree:
        symbols = enumerate(self.compiled.symbols)
        allowed = np.array([at for at, symbol in symbols if at and isinstance(symbol, str) and not is_partial(symbol)])
        size = min(_PART_WORDS, self.max_words)
        tags: list[str] = []
        phrases = [Phrase(0, len(words), _FRAGMENTS)]
        for offset in range(0, len(words), size):
            chart = self.chart(part := words[offset : offset + size], summing=False)
            items = (item for item in chart.fragments(allowed) if item[0] >= 0)
            tree = self._tree(part, (step for item in items for step in next(chart.derivations(item, 1))[1]))
            tags += tree.tags
            phrases += [Phrase(start + offset, end + offset, label) for start, end, label in tree.phrases]
        return Tree(tuple(words), tuple(tags), tuple(phrases))


def _words(sentence: Sentence) -> Sequence[str]:
    return [unescape(word) for word in sentence.split()] if isinstance(sentence, str) else sentence
