"""The labels of a treebank, with each unary chain as one label, as in benepar."""

from collections.abc import Iterable

from .tree import Tree

CHAIN = "::"


def chains_of(phrases: Iterable[tuple[int, int, str]]) -> dict[tuple[int, int], str]:
    """The label of each span, such as "S::VP", from phrases in preorder."""
    chains: dict[tuple[int, int], str] = {}
    for start, end, label in phrases:
        chains[start, end] = f"{chains[start, end]}{CHAIN}{label}" if (start, end) in chains else label
    return chains


def inventory(trees: Iterable[Tree]) -> dict[str, list[str]]:
    phrases: set[str] = set()
    tags: set[str] = set()
    for tree in trees:
        phrases.update(chains_of(tree.phrases).values())
        tags.update(tree.tags)
    return {"phrases": sorted(phrases), "tags": sorted(tags)}
