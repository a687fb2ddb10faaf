"""A grammar as arrays of binary, unary and lexical rules, with log weights."""

import math
from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from .rules import Grammar, Rule, Word

Symbol = str | Word | tuple[int, int]  # The last kind stands for the opening of a long rule.


class Binary(NamedTuple):
    """In order of their left child, whose rules run from `firsts[left]` to `firsts[left + 1]`."""

    firsts: Any
    parents: Any
    lefts: Any
    rights: Any
    weights: Any


class Unary(NamedTuple):
    parents: Any
    children: Any
    weights: Any


class Compiled:
    """Long rules that begin alike share their opening symbols, which have weight 1 and appear in no tree."""

    def __init__(self, grammar: Grammar) -> None:
        self.numbers: dict[Symbol, int] = {grammar.start: 0}
        self.lexicon: dict[str, list[tuple[int, float, Rule | None]]] = defaultdict(list)
        binary: list[tuple[int, int, int, float, Rule | None]] = []
        unary: list[tuple[int, int, float, Rule]] = []
        for rule, weight in grammar.rules.items():
            if not weight:
                continue
            parent, first = self._number(rule.parent), rule.children[0]
            if rule.is_lexical:
                self.lexicon[first[0]].append((parent, math.log(weight), rule))
                continue
            left, *others = map(self._number, rule.children)
            for right in others[:-1]:
                if (left, right) not in self.numbers:
                    binary.append((self._number((left, right)), left, right, 0.0, None))
                left = self.numbers[left, right]
            if others:
                binary.append((parent, left, others[-1], math.log(weight), rule))
            else:
                unary.append((parent, left, math.log(weight), rule))
        self.symbols = list(self.numbers)
        binary.sort(key=lambda row: row[1])
        parents, lefts, rights = (np.array([row[at] for row in binary], dtype=np.uint32) for at in range(3))
        firsts = lefts.searchsorted(np.arange(len(self.symbols) + 1))
        self.binary = Binary(firsts, parents, lefts, rights, np.array([row[3] for row in binary]))
        self.unary = _unary([row[0] for row in unary], [row[1] for row in unary], [row[2] for row in unary])
        self.binary_rules, self.unary_rules = [row[-1] for row in binary], [row[-1] for row in unary]

    def _number(self, symbol: Symbol) -> int:
        if symbol not in self.numbers:
            self.numbers[symbol] = len(self.numbers)
            if isinstance(symbol, Word):
                self.lexicon[symbol.text].append((self.numbers[symbol], 0.0, None))
        return self.numbers[symbol]

    @cached_property
    def by_parent(self) -> list[tuple[Any, Any]]:
        """For each symbol, the indices of its binary rules and of its unary ones."""
        tables = []
        for parents in (self.binary.parents, self.unary.parents):
            order = parents.argsort(kind="stable")
            tables.append(np.split(order, parents[order].searchsorted(np.arange(1, len(self.symbols)))))
        return list(zip(*tables, strict=True))

    @cached_property
    def best_chains(self) -> Unary:
        return self._chains(summing=False)

    @cached_property
    def summed_chains(self) -> Unary:
        return self._chains(summing=True)

    def _chains(self, *, summing: bool) -> Unary:
        """From each symbol to each other, the best or the sum of all chains of unary rules (Lehmann's algorithm)."""
        parents, children, weights = (column.tolist() for column in self.unary)
        below: dict[int, dict[int, float]] = defaultdict(dict)
        for parent, child, weight in zip(parents, children, weights, strict=True):
            below[parent][child] = math.exp(weight)
        for pivot in sorted(set(parents) & set(children)):
            if (loop := below[pivot].get(pivot, 0)) > 1 - 1e-12:
                raise InputError(
                    f"unary rules lead from {self.symbols[pivot]} back to itself with a weight of 1 or more"
                )
            onward = [(child, weight / (1 - loop * summing)) for child, weight in below[pivot].items()]
            for row in (row for row in below.values() if pivot in row):
                arriving = row[pivot]
                for child, weight in onward:
                    known = row.get(child, 0)
                    row[child] = known + arriving * weight if summing else max(known, arriving * weight)
        chains = [(parent, child, weight) for parent, row in below.items() for child, weight in row.items() if weight]
        return _unary([c[0] for c in chains], [c[1] for c in chains], [math.log(c[2]) for c in chains])


def _unary(parents: list[int], children: list[int], weights: list[float]) -> Unary:
    return Unary(np.array(parents, dtype=np.uint32), np.array(children, dtype=np.uint32), np.array(weights))
