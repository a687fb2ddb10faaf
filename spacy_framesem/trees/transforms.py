"""Transforms of a tree, each with its inverse."""

from collections.abc import Callable, Container
from dataclasses import replace

from ..errors import InputError
from .heads import headed
from .labels import CHAIN, chains_of
from .outline import Outline
from .tree import ROOT, Phrase, Tree

_PARTIAL, _PARENT, _HEAD = "@", "^", "~"


def binarize(tree: Tree, order: int | None = None) -> Tree:
    """VP -> V NP PP becomes VP -> V @VP|V and @VP|V -> NP PP. A new label recalls `order` siblings, or else all."""
    _refuse_marked(tree, _PARTIAL)
    added = [
        Phrase(children[at].start, node.end, "|".join([_PARTIAL + node.label, *(child.label for child in recalled)]))
        for node, children in Outline(tree).expansions()
        for at in range(1, len(children) - 1)
        for recalled in [children[0 if order is None else max(0, at - order) : at]]
    ]
    return replace(tree, phrases=tuple(sorted([*tree.phrases, *added], key=lambda phrase: (phrase.start, -phrase.end))))


def debinarize(tree: Tree) -> Tree:
    return replace(tree, phrases=tuple(phrase for phrase in tree.phrases if not is_partial(phrase.label)))


def is_partial(label: str) -> bool:
    return label.startswith(_PARTIAL)


def collapse_unaries(tree: Tree) -> Tree:
    """An S whose only child is a VP becomes one S::VP."""
    _refuse_marked(tree, CHAIN)
    return replace(tree, phrases=tuple(Phrase(*span, chain) for span, chain in chains_of(tree.phrases).items()))


def expand_unaries(tree: Tree) -> Tree:
    phrases = (Phrase(start, end, label) for start, end, chain in tree.phrases for label in chain.split(CHAIN))
    return replace(tree, phrases=tuple(phrases))


def annotate_parents(tree: Tree, tags: Container[str] = ()) -> Tree:
    """An NP under an S becomes NP^S. So do those of the `tags`. A binarised tree's new nodes are seen through."""
    _refuse_marked(tree, _PARENT)
    phrases, new_tags = list(tree.phrases), list(tree.tags)
    above = {
        0: (ROOT, "")
    }  # For each node, the labels of the whole phrase that it belongs to and of that one's parent.
    for node, children in Outline(tree).expansions():
        own, parent = above[node.below]
        for child in children:
            above[child.below] = (own, parent) if is_partial(child.label) else (child.label, own)
            label = f"{child.label}{_PARENT}{above[child.below][1]}"
            if not child.is_word:
                phrases[child.below - 1] = Phrase(child.start, child.end, label)
            elif child.label in tags:
                new_tags[child.start] = label
    return Tree(tree.words, tuple(new_tags), tuple(phrases))


def strip_parents(tree: Tree) -> Tree:
    return replace(_relabelled(tree, without_parent), tags=tuple(map(without_parent, tree.tags)))


def without_parent(label: str) -> str:
    return label.partition(_PARENT)[0]


def annotate_heads(tree: Tree, *, function_words: bool = True) -> Tree:
    """The VP "dumped sacks" becomes VP~dumped."""
    _refuse_marked(tree, _HEAD)
    nodes = headed(tree, function_words=function_words)[1:] if tree.words else []
    phrases = (
        Phrase(node.start, node.end, f"{node.label}{_HEAD}{tree.words[words[head]]}") for node, _, head, words in nodes
    )
    return replace(tree, phrases=tuple(phrases))


def strip_heads(tree: Tree) -> Tree:
    return _relabelled(tree, lambda label: label.partition(_HEAD)[0])


def _relabelled(tree: Tree, change: Callable[[str], str]) -> Tree:
    return replace(tree, phrases=tuple(Phrase(start, end, change(label)) for start, end, label in tree.phrases))


def _refuse_marked(tree: Tree, mark: str) -> None:
    for label in (*(phrase.label for phrase in tree.phrases), *tree.tags):
        if mark in label:
            raise InputError(f"the label {label!r} already holds {mark!r}, so this transform could not be undone")
