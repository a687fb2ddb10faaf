"""To and from `nltk.Tree`."""

from typing import Any

from ..errors import InputError
from .brackets import MAX_DEPTH, unescape
from .outline import Outline
from .tree import ROOT_LABELS, Phrase, Tree


def to_nltk(tree: Tree) -> Any:
    """With the root, TOP, written out."""
    import nltk

    made: dict[int, Any] = {}
    for node, children in reversed(list(Outline(tree).expansions())):
        parts = [nltk.Tree(c.label, [tree.words[c.start]]) if c.is_word else made.pop(c.below) for c in children]
        made[node.below] = nltk.Tree(node.label, parts)
    return made[0]


def from_nltk(tree: Any) -> Tree:
    """A word that has no tag above it gets itself, in quotes, as in a grammar's own trees."""
    words: list[str] = []
    tags: list[str] = []
    phrases: list[Phrase] = []
    pending: list[Any] = list(tree)[::-1] if tree.label() in ROOT_LABELS else [tree]
    depth = 0
    while pending:
        node = pending.pop()
        if isinstance(node, int):  # The end of the phrase with this number.
            phrases[node] = phrases[node]._replace(end=len(words))
            depth -= 1
        elif isinstance(node, str) or (len(node) == 1 and isinstance(node[0], str)):
            words.append(unescape(node if isinstance(node, str) else node[0]))
            tags.append(f"'{node}'" if isinstance(node, str) else str(node.label()))
        elif (depth := depth + 1) > MAX_DEPTH:
            raise InputError(f"the tree is nested over {MAX_DEPTH} deep")
        else:
            pending += [len(phrases), *node[::-1]]
            phrases.append(Phrase(len(words), len(words), str(node.label())))
    return Tree(tuple(words), tuple(tags), tuple(phrase for phrase in phrases if phrase.start < phrase.end))
