"""Walk a flat tree from the top down."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from .tree import ROOT, Tree

_LEAF = -1


class Node(NamedTuple):
    """A phrase, or a word with its tag. `below` is where a phrase's descendants begin in `tree.phrases`."""

    start: int
    end: int
    label: str
    below: int

    @property
    def is_word(self) -> bool:
        return self.below == _LEAF


class Outline:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._starts = [phrase.start for phrase in tree.phrases] + [len(tree.words)]

    def within(self, start: int, end: int, below: int = 0) -> list[Node]:
        """The largest nodes that, side by side, make up these words."""
        phrases, starts = self.tree.phrases, self._starts
        nodes = []
        while start < end:
            below = bisect_left(starts, start, below)
            while starts[below] == start and phrases[below].end > end:
                below += 1
            if starts[below] == start:
                nodes.append(Node(*phrases[below], below + 1))
            else:
                nodes.append(Node(start, start + 1, self.tree.tags[start], _LEAF))
            start = nodes[-1].end
        return nodes

    def children(self, node: Node) -> list[Node]:
        return [] if node.is_word else self.within(node.start, node.end, node.below)

    def expansions(self) -> Iterator[tuple[Node, list[Node]]]:
        """The implied root and then each phrase in preorder, with its children."""
        root = Node(0, len(self.tree.words), ROOT, 0)
        yield root, self.children(root)
        for below, phrase in enumerate(self.tree.phrases, 1):
            yield (node := Node(*phrase, below)), self.children(node)

    def path(self, start: int, end: int, word: int) -> list[Node]:
        """The nodes above a word, from its tag up to the largest one between `start` and `end`."""
        path = []
        nodes = self.within(start, end)
        while nodes:
            path.append(next(node for node in nodes if word < node.end))
            nodes = self.children(path[-1])
        return path[::-1]
