"""Grammars in NLTK's notation: S -> NP VP [0.8] | VP [0.2], with words in quotes."""

import re
from collections.abc import Iterator

import numpy as np

from ..corpora.files import located
from ..errors import InputError
from .rules import Grammar, Rule, Word

_SYMBOL = r"""[^\s'"‘’“”|\[\]#→](?:(?!->)[^\s"|\[\]#→])*"""
_HEAD = re.compile(rf"\s*(?:(?P<parent>{_SYMBOL})\s*(?:->|→)|\|)")
_PART = re.compile(
    rf"""\s*(?:(?P<word>'[^']*'|"[^"]*"|‘[^’]*’|“[^”]*”)|\[(?P<weight>[^\]]*)\]|(?P<end>\||#.*|$)|(?P<symbol>(?!->){_SYMBOL}))"""
)
_START = re.compile(r"\s*%\s*start\s+(\S+)\s*")


def grammar_from_text(text: str) -> Grammar:
    """The start symbol is the first rule's, or that after %start. Without weights, a symbol's rules are alike."""
    weights: dict[Rule, float | None] = {}
    start = parent = None
    for number, line in _lines(text):
        with located(f"line {number}"):
            if directive := _START.fullmatch(line):
                start = directive[1]
                continue
            if not (head := _HEAD.match(line)) or not (parent := head["parent"] or parent):
                raise InputError(f"expected a rule such as S -> NP VP, not {line.strip()!r:.60}")
            for children, weight in _alternatives(line, head.end()):
                rule = Rule(parent, children)
                if weights and (weight is None) != (next(iter(weights.values())) is None):
                    raise InputError(f"{rule}: give every rule a weight, or none")
                if rule in weights and weight is not None:
                    raise InputError(f"{rule} is given twice")
                weights[rule] = weight
    if not weights:
        raise InputError("the grammar has no rule")
    grammar = Grammar(start or next(iter(weights)).parent, {rule: 1 if w is None else w for rule, w in weights.items()})
    if grammar.start not in grammar.totals():
        raise InputError(f"the start symbol {grammar.start} has no rule")
    return grammar.normalized() if None in weights.values() else grammar


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that say something. A backslash at the end of one joins the next to it."""
    begun = ""
    for number, line in enumerate([*text.splitlines(), ""], 1):
        line, begun = (begun + line).rstrip(), ""
        if line.lstrip().startswith("#") or not line:
            continue
        if line.endswith("\\"):
            begun = line[:-1] + " "
        else:
            yield number, line


def _alternatives(line: str, at: int) -> Iterator[tuple[tuple[str | Word, ...], float | None]]:
    children: list[str | Word] = []
    weight = None
    while part := _PART.match(line, at):
        at = part.end()
        if part["end"] is not None:
            if not children or Word("") in children:
                raise InputError("a rule with nothing on its right is not supported; write out the rules without it")
            yield tuple(children), weight
            if part["end"] != "|":
                return
            children, weight = [], None
        elif weight is not None:
            raise InputError("a weight must end its rule; put | before the next one")
        elif part["weight"] is not None:
            weight = _weight(part["weight"])
        else:
            children.append(part["symbol"] or Word(part["word"][1:-1]))
    raise InputError(f"cannot read {line[at:].strip()!r:.40}: an unclosed quote or bracket, or a second arrow")


def _weight(text: str) -> float:
    try:
        weight = float(text)
    except ValueError:
        weight = -1
    if not 0 <= weight < float("inf"):
        raise InputError(f"the weight [{text:.20}] is not a number such as [0.25]")
    return weight


def grammar_to_text(grammar: Grammar) -> str:
    rules = (f"{rule} [{np.format_float_positional(weight, trim='0')}]\n" for rule, weight in grammar.rules.items())
    return "".join([f"%start {grammar.start}\n", *rules])
