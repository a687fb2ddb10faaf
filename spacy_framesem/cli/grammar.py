"""`framesem grammar`."""

import math
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError, printable
from . import options

if TYPE_CHECKING:
    from ..grammar import Grammar

app = typer.Typer(no_args_is_help=True, help="Treebanks and probabilistic context-free grammars.")

Treebank = Annotated[list[Path], typer.Argument(help="Files, folders or zip archives of bracketed trees.")]
GrammarFile = Annotated[Path, typer.Argument(metavar="GRAMMAR", help="From `grammar train`, or in NLTK's notation.")]
GrammarOutput = Annotated[Path, typer.Option("--output", "-o", help="The grammar to write.")]
Normalize = Annotated[bool, typer.Option("--normalize", help="Scale each symbol's weights to sum to 1.")]
Raw = Annotated[bool, typer.Option("--raw", help="Keep traces and function tags.")]


def grammar_at(path: Path, *, normalize: bool = False) -> "Grammar":
    from ..grammar import read_grammar

    with warnings.catch_warnings(record=True, action="always") as complaints:
        grammar = read_grammar(path, normalize=normalize)
    for complaint in complaints or ():
        print(f"framesem: warning: {printable(str(complaint.message))}", file=sys.stderr)
    return grammar


def _probability(logarithm: float) -> str:
    """To six figures, even where it is too small for a float."""
    from decimal import Decimal

    return (
        f"{math.exp(logarithm):.6g}"
        if abs(logarithm) < 700 or math.isinf(logarithm)
        else f"{Decimal(logarithm).exp():.6g}"
    )


@app.command()
def stats(
    treebank: Treebank,
    against: Annotated[
        list[Path] | None, typer.Option(help="A second treebank, to see how much of it is covered.")
    ] = None,
    top: Annotated[int, typer.Option(min=0, help="How many of the commonest rules to list.")] = 15,
    plot: Annotated[Path | None, typer.Option(help="Write the rule distribution to this .svg file.")] = None,
    raw: Raw = False,
    force: options.Force = False,
) -> None:
    """Count a treebank's rules."""
    from ..corpora.files import written_whole
    from ..grammar import load_trees
    from ..grammar.statistics import rule_counts, summary
    from ..visualize.distribution import rank_plot

    if plot:
        if plot.suffix.lower() != ".svg":
            raise InputError(f"{plot}: the plot is an SVG, so end its name in .svg")
        options.refuse_to_overwrite(plot, force, *treebank)
    trees = load_trees(*treebank, raw=raw)
    print(summary(trees, load_trees(*against, raw=raw) if against else None, top=top))
    if plot:
        with written_whole(plot) as draft:
            draft.write_text(rank_plot(rule_counts(trees)[0].values()), encoding="utf-8")


@app.command()
def train(
    treebank: Treebank,
    output: GrammarOutput,
    parent: Annotated[bool, typer.Option("--parent", help="Mark each phrase with its parent's label.")] = False,
    lexicalized: Annotated[bool, typer.Option("--lexicalized", help="Condition on head words too.")] = False,
    markov: Annotated[int | None, typer.Option(min=0, help="Binarise the rules, recalling this many siblings.")] = None,
    smooth: Annotated[bool, typer.Option(help="Give rare and unknown words the tags of words like them.")] = True,
    force: options.Force = False,
) -> None:
    """Estimate a grammar from a treebank."""
    from ..grammar import load_trees, train_grammar, write_grammar

    options.refuse_to_overwrite(output, force, *treebank)
    trees = load_trees(*treebank)
    grammar = train_grammar(trees, parent=parent, lexicalized=lexicalized, markov=markov, smooth=smooth)
    write_grammar(output, grammar)
    print(f"{len(grammar.rules):,} rules from {len(trees):,} trees in {output}")


@app.command()
def parse(
    grammar: GrammarFile,
    source: Annotated[Path, typer.Argument(metavar="[SENTENCES]", help="One on each line, split at spaces.")] = Path(
        "-"
    ),
    text: Annotated[str | None, typer.Option(help="Parse this one sentence.")] = None,
    best: Annotated[int, typer.Option("--best", "-k", min=0, help="How many trees to show.")] = 1,
    normalize: Normalize = False,
) -> None:
    """Show each sentence's probability and its best trees. The exit code is 1 if one is not in the language."""
    from ..batch.sentences import tokenized
    from ..corpora.files import located
    from ..grammar import Parser
    from ..trees import write_tree

    parser, missing = Parser(grammar_at(grammar, normalize=normalize)), False
    for sentence, place in tokenized(source) if text is None else [(text, "--text")]:
        with located(place):
            total = parser.sentence_log_probability(sentence)
            print(f"{_probability(total)}\t{printable(sentence)}")
            for found in parser.k_best(sentence, best):
                print(f"  {_probability(found.log_probability)}\t{write_tree(found.tree)}")
        if total == -math.inf:
            missing = True
            print(f"  {parser.why_not(sentence)}")
    raise typer.Exit(int(missing))


@app.command()
def score(grammar: GrammarFile, treebank: Treebank, normalize: Normalize = False) -> None:
    """Show the probability of each given tree."""
    from ..grammar import Parser, load_trees
    from ..trees import write_tree

    loaded = grammar_at(grammar, normalize=normalize)
    parser = Parser(loaded)
    for tree in load_trees(*treebank, raw=loaded.shape is None):  # A symbol such as Proper-Noun has no function tag.
        print(f"{_probability(parser.tree_log_probability(tree))}\t{write_tree(tree)}")


@app.command()
def reestimate(
    grammar: GrammarFile,
    sentences: Annotated[Path, typer.Argument(help="One on each line, split at spaces.")],
    output: GrammarOutput,
    rounds: Annotated[int, typer.Option(min=1)] = 10,
    force: options.Force = False,
) -> None:
    """Fit a grammar's weights to plain sentences, by inside-outside."""
    from .. import grammar as toolkit
    from ..batch.sentences import tokenized

    options.refuse_to_overwrite(output, force, grammar, sentences)
    lines = list(tokenized(sentences))
    for number, state in enumerate(toolkit.reestimate(grammar_at(grammar), [text for text, _ in lines], rounds)):
        for at in () if number else state.unparsed:
            print(f"framesem: warning: {lines[at][1]}: no parse, so it is left out", file=sys.stderr)
        print(f"round {number}: log-likelihood {state.log_likelihood:.4f}", flush=True)
    toolkit.write_grammar(output, state.grammar)


@app.command()
def generate(
    grammar: GrammarFile,
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many sentences to draw.")] = 1000,
    seed: int = 0,
    top: Annotated[
        int, typer.Option(min=0, help="How many distinct sentences to list, commonest first. 0 lists all.")
    ] = 20,
) -> None:
    """Draw random sentences, and show the commonest and a histogram of their lengths."""
    from .. import grammar as toolkit
    from ..grammar.generation import MAX_EXPANSIONS
    from ..grammar.statistics import bars

    sample = toolkit.generate(grammar_at(grammar), count, seed=seed)
    print(f"{sample.sentences.total():,} sentences, {len(sample.sentences):,} distinct")
    if sample.abandoned:
        print(f"{sample.abandoned:,} draws abandoned: no end after {MAX_EXPANSIONS:,} rules, or a symbol with no rule")
    print("", *(f"{n:7} {printable(sentence)}" for sentence, n in sample.sentences.most_common(top or None)), sep="\n")
    lengths = Counter(min(length, 40) for length in sample.lengths.elements())
    print("\nLengths\n" + bars({f"{length}{'+' * (length == 40)}": lengths[length] for length in sorted(lengths)}))


@app.command()
def transform(
    treebank: Treebank,
    raw: Raw = False,
    heads: Annotated[bool, typer.Option("--heads", help="Mark each phrase with its head word.")] = False,
    collapse: Annotated[bool, typer.Option("--collapse-unaries", help="Make one node of each unary chain.")] = False,
    binarize: Annotated[bool, typer.Option("--binarize", help="Give no node more than two children.")] = False,
    markov: Annotated[int | None, typer.Option(min=0, help="Binarise, recalling this many siblings.")] = None,
    parent: Annotated[bool, typer.Option("--parent", help="Mark each phrase with its parent's label.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Reverse the named transforms.")] = False,
    words: Annotated[bool, typer.Option("--words", help="Print only the words.")] = False,
) -> None:
    """Print a treebank's trees, one on each line, cleaned and transformed."""
    from functools import partial, reduce

    from ..grammar import load_trees
    from ..trees import transforms, write_tree
    from ..trees.brackets import escape

    offered = [
        (heads, transforms.annotate_heads, transforms.strip_heads),
        (collapse, transforms.collapse_unaries, transforms.expand_unaries),
        (binarize or markov is not None, partial(transforms.binarize, order=markov), transforms.debinarize),
        (parent, transforms.annotate_parents, transforms.strip_parents),
    ]
    steps = [backward if undo else forward for wanted, forward, backward in offered if wanted][:: -1 if undo else 1]
    for tree in load_trees(*treebank, raw=raw or undo):
        tree = reduce(lambda tree, step: step(tree), steps, tree)  # type: ignore[operator]
        print(" ".join(map(escape, tree.words)) if words else write_tree(tree))
