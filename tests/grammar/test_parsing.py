"""The chart against enumeration, and against NLTK."""

import itertools
import math
import random
from collections import Counter
from functools import cache

import nltk
import pytest

from spacy_framesem.errors import InputError
from spacy_framesem.grammar import Grammar, Parser, Rule, Word, generate, grammar_from_text, reestimate
from spacy_framesem.grammar.notation import grammar_to_text
from spacy_framesem.trees import from_nltk, write_tree

SYMBOLS, WORDS = ["S", "A", "B"], [Word("x"), Word("y")]
seeds = pytest.mark.parametrize("seed", range(12))


def random_grammar(seed, cycles=False):
    """With long rules, unary ones, and words inside long ones. Its weights need not sum to 1."""
    generator = random.Random(seed)
    rules = []
    for at, parent in enumerate(SYMBOLS):
        rules += [Rule(parent, (generator.choice(WORDS),)), Rule(parent, tuple(generator.choices(SYMBOLS, k=2)))]
        rules += [Rule(parent, tuple(generator.choices(SYMBOLS + WORDS, k=size))) for size in (2, 3, 3, 4)]
        rules += [Rule(parent, (child,)) for child in SYMBOLS[0 if cycles else at + 1 :] if generator.random() < 0.6]
    return Grammar("S", {rule: generator.uniform(0.05, 0.3) for rule in rules})


def enumerate_parses(grammar, words):
    """Each derivation as its weight, its tree and its rules."""

    @cache
    def parses(symbol, start, end):
        if isinstance(symbol, Word):
            return [(1, symbol.text, ())] if words[start:end] == (symbol.text,) else []
        return [
            (
                weight * math.prod(p[0] for p in parts),
                nltk.Tree(symbol, [p[1] for p in parts]),
                sum((p[2] for p in parts), (rule,)),
            )
            for rule, weight in grammar.rules.items()
            if rule.parent == symbol
            for cuts in itertools.combinations(range(start + 1, end), len(rule.children) - 1)
            for parts in itertools.product(*map(parses, rule.children, [start, *cuts], [*cuts, end]))
        ]

    return sorted(parses("S", 0, len(words)), key=lambda parse: -parse[0])


@seeds
def test_sums_and_the_k_best_equal_enumeration(seed):
    grammar = random_grammar(seed)
    parser = Parser(grammar)
    for words in (words for size in (1, 2, 3) for words in itertools.product("xy", repeat=size)):
        expected, found = enumerate_parses(grammar, words), parser.k_best(words, 10_000)
        assert parser.recognizes(words) == bool(expected) == (parser.best(words) is not None)
        assert math.exp(parser.sentence_log_probability(words)) == pytest.approx(sum(parse[0] for parse in expected))
        assert [parse.probability for parse in found] == pytest.approx([parse[0] for parse in expected])
        assert Counter(parse.tree for parse in found) == Counter(from_nltk(parse[1]) for parse in expected)
        assert [parse.probability for parse in parser.k_best(words, 3)] == pytest.approx(
            [parse[0] for parse in expected[:3]]
        )
        for tree, log_probability in found[:5]:
            assert parser.tree_log_probability(tree) == pytest.approx(log_probability)


@seeds
def test_a_round_gives_the_expected_counts_of_enumeration(seed):
    grammar = random_grammar(seed).normalized()
    sentences = [words for words in itertools.product("xy", repeat=3) if enumerate_parses(grammar, words)]
    counts = Counter()
    for parses in (enumerate_parses(grammar, words) for words in sentences):
        total = sum(parse[0] for parse in parses)
        for weight, _, rules in parses:
            counts.update({rule: uses * weight / total for rule, uses in Counter(rules).items()})
    *_, last = reestimate(grammar, sentences, 1)
    assert {rule: last.grammar.rules[rule] for rule in counts} == pytest.approx(Grammar("S", counts).normalized().rules)


@seeds
def test_reestimation_never_lowers_the_likelihood(seed):
    generator = random.Random(seed)
    sentences = [generator.choices("xy", k=generator.randint(1, 6)) for _ in range(8)]
    likelihoods = [state.log_likelihood for state in reestimate(random_grammar(seed, cycles=True), sentences, 8)]
    assert all(after >= before - 1e-9 for before, after in itertools.pairwise(likelihoods))
    assert likelihoods[-1] > likelihoods[0]


@seeds
def test_the_best_tree_is_as_likely_as_nltks(seed):
    grammar = random_grammar(seed, cycles=True).normalized()
    theirs = nltk.ViterbiParser(nltk.PCFG.fromstring(grammar_to_text(grammar)))
    for sentence in sorted(generate(grammar, 30, seed=seed).sentences, key=len)[:4]:
        (tree,) = theirs.parse(sentence.split())
        assert Parser(grammar).best(sentence).probability == pytest.approx(tree.prob())


def test_a_unary_cycle_sums_as_a_geometric_series():
    parser = Parser(grammar_from_text("S -> A [0.5] | 'x' [0.3]\nA -> S [0.4] | 'x' [0.2]"))
    assert math.exp(parser.sentence_log_probability("x")) == pytest.approx((0.3 + 0.5 * 0.2) / (1 - 0.5 * 0.4))
    assert [write_tree(parse.tree) for parse in parser.k_best("x", 3)] == [
        "(TOP (S x))",
        "(TOP (S (A x)))",
        "(TOP (S (A (S x))))",
    ]
    with pytest.raises(InputError, match="back to itself"):
        Parser(grammar_from_text("S -> A [1] | 'x' [1]\nA -> S [1]")).best("x")


def test_a_long_sentence_does_not_underflow_and_a_longer_one_is_refused():
    parser = Parser(grammar_from_text("S -> 'x' S [0.001] | 'x' [0.001]"))
    assert parser.sentence_log_probability(["x"] * 200) == pytest.approx(200 * math.log(0.001))
    with pytest.raises(InputError, match="limit is 500"):
        parser.best(["x"] * 501)


def test_generation_is_seeded_and_ends_though_the_trees_need_not():
    grammar = grammar_from_text("S -> S S [0.7] | 'x' [0.3]")
    sample = generate(grammar, 400, seed=1)
    assert sample == generate(grammar, 400, seed=1) != generate(grammar, 400, seed=2)
    assert sample.abandoned / 400 == pytest.approx(1 - 0.3 / 0.7, abs=0.07)
    assert sample.lengths[1] / 400 == pytest.approx(0.3, abs=0.07)
