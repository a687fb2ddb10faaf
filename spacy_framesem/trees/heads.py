"""Head rules: those for Penn Treebank labels, and those that a config gives for others.

Ours pick the word that carries the meaning: "customer" in "to the customer". A lexicalised grammar asks for
function words in its place, since it is "to" that tells where the phrase attaches.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..errors import InputError
from .outline import Node, Outline
from .tree import Tree


class Rule(NamedTuple):
    """Take the first child, or the last, that has one of the labels. With no labels, any child will do."""

    labels: frozenset[str]
    last: bool


@dataclass(frozen=True, eq=False)
class HeadRules:
    """Each label's rules are tried in order, and then `otherwise`. Failing all, the first child is the head."""

    by_label: Mapping[str, Sequence[Rule]]
    otherwise: Sequence[Rule]


def _rules(text: str) -> list[Rule]:
    rules = [rule.split() for rule in text.split(";")]
    if any(rule[:1] not in (["first"], ["last"]) for rule in rules):
        raise InputError(
            f'a head rule is "first" or "last" and then labels, as in "last NN NE; first NP", not {text!r}'
        )
    return [Rule(frozenset(labels), side == "last") for side, *labels in rules]


@lru_cache(maxsize=8)
def head_rules_of(written: tuple[tuple[str, str], ...]) -> HeadRules:
    """From pairs of a label and its rules. The label "*" gives those for every phrase."""
    by_label = {label: _rules(text) for label, text in written}
    return HeadRules(by_label, by_label.get("*", ()))


_NOUNS = "NN NNS NNP NNPS NX NML"
_VERBS = "VB VBD VBG VBN VBP VBZ"
_CLAUSES = "S SQ SINV SBAR SBARQ FRAG"
_NOUN_PHRASE = _rules(f"last {_NOUNS} PRP; first NP WHNP; last $ CD QP; last JJR JJS JJ ADJP VBG WP DT WDT RB")
_PREPOSITIONAL = _rules(f"first NP WHNP {_CLAUSES} ADJP ADVP PP UCP; first IN TO")
_CLAUSE = _rules(f"first VP; first {_VERBS} MD; first {_CLAUSES}; last ADJP PP NP UCP")
_ADJECTIVAL = _rules("first JJ JJR JJS VBN VBG ADJP; last NN NNS $ CD QP; last RB RBR ADVP")
_ADVERBIAL = _rules("last RB RBR RBS WRB ADVP; last JJ JJR IN RP NP")
_CONTENT: Mapping[str, Sequence[Rule]] = {
    **dict.fromkeys(["NP", "NX", "NML", "NAC", "WHNP"], _NOUN_PHRASE),
    **dict.fromkeys(["PP", "WHPP"], _PREPOSITIONAL),
    **dict.fromkeys([*_CLAUSES.split(), "RRC", "PRN"], _CLAUSE),
    **dict.fromkeys(["ADJP", "WHADJP"], _ADJECTIVAL),
    **dict.fromkeys(["ADVP", "WHADVP"], _ADVERBIAL),
    "VP": _rules(f"first VP; first {_VERBS}; first ADJP NP MD"),
    "QP": _rules("first $; last CD"),
}
_FUNCTION: Mapping[str, Sequence[Rule]] = {
    **dict.fromkeys(["PP", "WHPP"], _rules("first IN TO VBG VBN RP")),
    "VP": _rules(f"first TO MD {_VERBS}"),
    "SBAR": _rules("first WHNP WHPP WHADVP WHADJP IN DT"),
    "NP": _rules("last POS"),
}
# For a phrase that no rule of its own fits, and for a span that is no constituent.
_OTHERWISE = _rules(f"first VP; last {_NOUNS} PRP; first NP; first {_CLAUSES}; first {_VERBS} ADJP PP; last JJ CD RB")
_PUNCTUATION = {",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"}

PENN = HeadRules(_CONTENT, _OTHERWISE)
_PENN_FUNCTION = HeadRules(
    {**_CONTENT, **{key: [*rules, *_CONTENT[key]] for key, rules in _FUNCTION.items()}}, _OTHERWISE
)


@lru_cache(maxsize=2**14)
def head_child(label: str, children: tuple[str, ...], rules: HeadRules = PENN) -> int:
    """The index of the child that holds the head of a phrase."""
    for rule in (*rules.by_label.get(label, ()), *rules.otherwise):
        if fitting := [at for at, child in enumerate(children) if child in rule.labels or not rule.labels]:
            return fitting[-1 if rule.last else 0]
    return next((at for at, child in enumerate(children) if child not in _PUNCTUATION), 0)


def head_word(outline: Outline, nodes: Sequence[Node], rules: HeadRules = PENN) -> int:
    """The head word of one node, or of several that stand side by side."""
    label = ""
    while nodes[-1].end - nodes[0].start > 1:
        node = nodes[head_child(label, tuple([node.label for node in nodes]), rules)] if len(nodes) > 1 else nodes[0]
        label, nodes = node.label, outline.children(node) or [node]
    return nodes[0].start


def headed(tree: Tree, *, function_words: bool) -> list[tuple[Node, list[Node], int, list[int]]]:
    """The root and each phrase in preorder: with its children, its head child's index, and each child's head word."""
    heads: dict[int, int] = {}
    found = []
    for node, children in reversed(list(Outline(tree).expansions())):
        words = [child.start if child.is_word else heads[child.below] for child in children]
        chosen = head_child(
            node.label, tuple([child.label for child in children]), _PENN_FUNCTION if function_words else PENN
        )
        heads[node.below] = words[chosen]
        found.append((node, children, chosen, words))
    return found[::-1]
