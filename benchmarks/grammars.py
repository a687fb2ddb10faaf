"""Accuracy and speed of the three grammars on NLTK's Wall Street Journal sample.

python benchmarks/grammars.py NLTK_DATA/corpora/treebank/combined [--dev] [--nltk SENTENCES]
"""

import argparse
import math
import time
from pathlib import Path

import nltk

from spacy_framesem.grammar import Parser, Word, load_trees, train_grammar
from spacy_framesem.scoring.parseval import score_files

HELD_OUT_FILES = 20
MAX_WORDS = 40
NLTK_WORDS = 12  # NLTK takes minutes on a sentence of 20.
KINDS = {"plain": {}, "parent": {"parent": True}, "lexicalized": {"lexicalized": True}}


def against_nltk(parser, sentences):
    """NLTK gets the same rules, and the sentences with their unknown words already replaced."""

    def symbol(child):
        return child.text if isinstance(child, Word) else nltk.Nonterminal(child)

    rules = parser.grammar.rules.items()
    productions = [
        nltk.ProbabilisticProduction(symbol(r.parent), list(map(symbol, r.children)), prob=p) for r, p in rules
    ]
    viterbi = nltk.ViterbiParser(nltk.PCFG(symbol(parser.grammar.start), productions), max_time=None)
    ours = theirs = gap = 0.0
    for words in sentences:
        began = time.process_time()
        best = parser.best(words)
        between = time.process_time()
        (tree,) = viterbi.parse(parser.terminals(words))
        ours, theirs = ours + between - began, theirs + time.process_time() - between
        gap = max(gap, abs(math.log(tree.prob()) - best.log_probability))
    print(
        f"{len(sentences)} sentences of {[len(words) for words in sentences]} words: ours {ours:.3f} s, NLTK {theirs:.1f} s,"
    )
    print(f"{theirs / ours:.0f} times as fast; the best trees' log-probabilities differ by {gap:.1e} at most")


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebank", type=Path)
    options.add_argument("--dev", action="store_true", help="test on the last training files, for making choices")
    options.add_argument("--kinds", nargs="+", default=KINDS, choices=KINDS)
    options.add_argument(
        "--nltk", type=int, default=0, help="also time NLTK on this many short sentences, the first ones"
    )
    arguments = options.parse_args()
    files = sorted(arguments.treebank.glob("*.mrg"))[: -HELD_OUT_FILES if arguments.dev else None]
    training = load_trees(*files[:-HELD_OUT_FILES])
    gold = [tree for tree in load_trees(*files[-HELD_OUT_FILES:]) if len(tree.words) <= MAX_WORDS]
    for kind in arguments.kinds:
        parser = Parser(train_grammar(training, **KINDS[kind]))
        parser.best(gold[0].words[:3])
        began = time.process_time()
        found = [parser.best(tree.words).tree for tree in gold]
        print(
            f"{kind}: F1 {100 * score_files(gold, found).brackets.f1:.2f}, {len(gold)} sentences in {time.process_time() - began:.1f} s"
        )
        if kind == "plain" and arguments.nltk:
            against_nltk(parser, [tree.words for tree in gold if len(tree.words) <= NLTK_WORDS][: arguments.nltk])


if __name__ == "__main__":
    main()
