"""Head rules for Penn Treebank labels. They pick the word that carries the meaning: "customer" in "to the customer"."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .tree import Phrase, Tree


class Rule(NamedTuple):
    """Take the first child, or the last, that has one of the labels."""

    labels: frozenset[str]
    last: bool


def _rules(text: str) -> list[Rule]:
    return [Rule(frozenset(rule.split()[1:]), rule.split()[0] == "last") for rule in text.split(";")]


_NOUNS = "NN NNS NNP NNPS NX NML"
_VERBS = "VB VBD VBG VBN VBP VBZ"
_CLAUSES = "S SQ SINV SBAR SBARQ FRAG"
_NOUN_PHRASE = _rules(f"last {_NOUNS} PRP; first NP WHNP; last $ CD QP; last JJR JJS JJ ADJP VBG WP DT WDT RB")
_PREPOSITIONAL = _rules(f"first NP WHNP {_CLAUSES} ADJP ADVP PP UCP; first IN TO")
_CLAUSE = _rules(f"first VP; first {_VERBS} MD; first {_CLAUSES}; last ADJP PP NP UCP")
_ADJECTIVAL = _rules("first JJ JJR JJS VBN VBG ADJP; last NN NNS $ CD QP; last RB RBR ADVP")
_ADVERBIAL = _rules("last RB RBR RBS WRB ADVP; last JJ JJR IN RP NP")
ENGLISH: Mapping[str, Sequence[Rule]] = {
    **dict.fromkeys(["NP", "NX", "NML", "NAC", "WHNP"], _NOUN_PHRASE),
    **dict.fromkeys(["PP", "WHPP"], _PREPOSITIONAL),
    **dict.fromkeys([*_CLAUSES.split(), "RRC", "PRN"], _CLAUSE),
    **dict.fromkeys(["ADJP", "WHADJP"], _ADJECTIVAL),
    **dict.fromkeys(["ADVP", "WHADVP"], _ADVERBIAL),
    "VP": _rules(f"first VP; first {_VERBS}; first ADJP NP MD"),
    "QP": _rules("first $; last CD"),
}
# For a phrase that no rule of its own fits, and for a span that is no constituent.
_OTHERWISE = _rules(f"first VP; last {_NOUNS} PRP; first NP; first {_CLAUSES}; first {_VERBS} ADJP PP; last JJ CD RB")


def head_of(tree: Tree, rules: Mapping[str, Sequence[Rule]] = ENGLISH) -> int:
    """The index of the tree's head word."""
    node, below = Phrase(0, len(tree.words), ""), 0
    while node.end - node.start > 1:
        children = list(_children(tree, node, below))
        fitting = (
            [child for child in children if child[0].label in rule.labels][:: -1 if rule.last else 1]
            for rule in (*rules.get(node.label, ()), *_OTHERWISE)
        )
        worded = [child for child in children if any(map(str.isalnum, "".join(tree.words[child[0].start : child[0].end])))]
        node, below = next(filter(None, fitting), worded or children)[0]
    return node.start


def _children(tree: Tree, node: Phrase, below: int) -> Iterator[tuple[Phrase, int]]:
    """Each child, tags included, with the index after its own in `tree.phrases`. `below` is the node's."""
    word = node.start
    while word < node.end:
        while below < len(tree.phrases) and tree.phrases[below].start < word:
            below += 1
        starts_here = below < len(tree.phrases) and tree.phrases[below].start == word
        child = tree.phrases[below] if starts_here else Phrase(word, word + 1, tree.tags[word])
        yield child, below + 1
        word = child.end
