"""Inside-outside: a grammar's weights from plain sentences."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..corpora.files import located
from ..errors import InputError
from .parser import Parser, Sentence
from .rules import Grammar, Rule


class Round(NamedTuple):
    """A grammar, the log-likelihood under it of the sentences that it can parse, and the indices of the others."""

    grammar: Grammar
    log_likelihood: float
    unparsed: list[int]


def reestimate(grammar: Grammar, sentences: Sequence[Sentence], rounds: int) -> Iterator[Round]:
    """The grammar as given, but normalised, and then after each round. A symbol that no parse uses keeps its weights."""
    if grammar.events:
        raise InputError("a lexicalised grammar cannot be re-estimated; use one trained with --parent")
    grammar = grammar.normalized()
    for _ in range(rounds + 1):
        counts, log_likelihood, unparsed = _expected_counts(Parser(grammar), sentences)
        if len(unparsed) == len(sentences):
            raise InputError("the grammar can parse none of the sentences")
        yield Round(grammar, log_likelihood, unparsed)
        used = {rule.parent for rule, count in counts.items() if count}
        weights = {rule: counts.get(rule, 0) if rule.parent in used else old for rule, old in grammar.rules.items()}
        grammar = replace(grammar, rules=weights).normalized()


def _expected_counts(parser: Parser, sentences: Sequence[Sentence]) -> tuple[dict[Rule, float], float, list[int]]:
    from .loops import fill_outside

    compiled = parser.compiled
    binary, unary = np.zeros(len(compiled.binary_rules)), np.zeros(len(compiled.unary_rules))
    counts: dict[Rule | None, float] = defaultdict(float)
    log_likelihood, unparsed = 0.0, []
    for number, sentence in enumerate(sentences):
        with located(f"sentence {number + 1}"):
            chart = parser.chart(sentence, summing=True)
        if chart.total == -math.inf:
            unparsed.append(number)
            continue
        log_likelihood += chart.total
        outside = np.full_like(chart.scores, -np.inf)
        outside[chart.size - 1, 0] = -chart.total  # So that outside times inside is a share of the sentence.
        fill_outside(outside, chart.scores, chart.rows, tuple(compiled.binary), tuple(compiled.summed_chains), binary)
        parents, children, weights = compiled.unary
        unary += np.exp(outside[:, parents] + weights + chart.scores[:, children]).sum(0)
        for at, terminal in enumerate(chart.terminals):
            for symbol, weight, rule in compiled.lexicon[terminal]:
                counts[rule] += math.exp(outside[chart.rows[at] + at + 1, symbol] + weight)
    counts.update(
        zip([*compiled.binary_rules, *compiled.unary_rules], [*binary.tolist(), *unary.tolist()], strict=True)
    )
    return {rule: count for rule, count in counts.items() if rule}, log_likelihood, unparsed
