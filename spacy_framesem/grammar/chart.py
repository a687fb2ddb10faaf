"""One sentence's chart, and the trees that can be read from it, best first."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np

from .compiled import Compiled

Item = tuple[int, int, int]  # A symbol, and the words from a start up to an end.
Step = tuple[Item, tuple[Item, ...]]  # An item and its children. A word's item has none.
_Edge = tuple[float, tuple[Item, ...]]  # By how much it falls short of the item's best, and its children.


class Chart:
    def __init__(self, grammar: Compiled, terminals: Sequence[str], *, summing: bool) -> None:
        from .loops import fill_inside  # Importing Numba takes a moment, and only parsing needs it.

        self._grammar = grammar
        self.terminals = terminals
        self.size = size = len(terminals)
        starts = np.arange(size)
        self.rows = starts * size - starts * (starts + 1) // 2 - 1
        self.scores = np.full((size * (size + 1) // 2, len(grammar.symbols)), -np.inf)
        for at, terminal in enumerate(terminals):
            for symbol, weight, _ in grammar.lexicon.get(terminal, ()):
                self.scores[self.rows[at] + at + 1, symbol] = weight
        chains = grammar.summed_chains if summing else grammar.best_chains
        fill_inside(self.scores, self.rows, tuple(grammar.binary), tuple(chains), summing)

    @property
    def total(self) -> float:
        """The start symbol's score over the whole sentence."""
        return float(self.scores[self.size - 1, 0]) if self.size else -np.inf

    def derivations(self, top: Item, most: int) -> Iterator[tuple[float, list[Step]]]:
        """The `most` best, each with its steps in preorder.

        The chart tells exactly how well any partial derivation can be finished. So each one that leaves the queue is
        finished by best steps alone, and the other steps that it passes are queued.
        """
        symbol, start, end = top
        best = float(self.scores[self.rows[start] + end, symbol])
        known: dict[Item, list[_Edge]] = {}
        ticks = count()
        # `todo` and `done` are linked lists, so that the queue's entries share them.
        queue: list[tuple[float, int, int, Any, Any]] = (
            [(0.0, next(ticks), 0, (top, None), None)] if best > -np.inf else []
        )
        for _ in range(most):
            if not queue:
                return
            loss, _, rank, todo, done = heapq.heappop(queue)
            while todo:
                item, rest = todo
                edges = known.get(item) or known.setdefault(item, self._edges(item, most))
                if rank + 1 < len(edges):
                    heapq.heappush(
                        queue, (loss - edges[rank][0] + edges[rank + 1][0], next(ticks), rank + 1, todo, done)
                    )
                children = edges[rank][1]
                for child in reversed(children):
                    rest = child, rest
                rank, todo, done = 0, rest, ((item, children), done)
            steps = []
            while done:
                step, done = done
                steps.append(step)
            yield best - loss, steps[::-1]

    def _edges(self, item: Item, most: int) -> list[_Edge]:
        symbol, start, end = item
        grammar, scores, rows = self._grammar, self.scores, self.rows
        binary, unary = grammar.by_parent[symbol]
        middles = np.arange(start + 1, end)[:, None]
        lefts, rights, below = (
            grammar.binary.lefts[binary],
            grammar.binary.rights[binary],
            grammar.unary.children[unary],
        )
        paired = (
            grammar.binary.weights[binary] + scores[rows[start] + middles, lefts] + scores[rows[middles] + end, rights]
        ).ravel()
        single = grammar.unary.weights[unary] + scores[rows[start] + end, below]
        entries = grammar.lexicon.get(self.terminals[start], ()) if end - start == 1 else ()
        options = np.concatenate([paired, single, [weight for tag, weight, _ in entries if tag == symbol]])
        possible = np.flatnonzero(options > -np.inf)
        ranked = possible[np.argsort(-options[possible], kind="stable")[:most]]
        edges: list[_Edge] = []
        for at, loss in zip(ranked.tolist(), (options[ranked[0]] - options[ranked]).tolist(), strict=True):
            if at < len(paired):
                middle, rule = start + 1 + at // len(binary), at % len(binary)
                edges.append((loss, ((int(lefts[rule]), start, middle), (int(rights[rule]), middle, end))))
            elif at < len(paired) + len(single):
                edges.append((loss, ((int(below[at - len(paired)]), start, end),)))
            else:
                edges.append((loss, ()))
        return edges

    def fragments(self, allowed: Any) -> list[Item]:
        """The fewest, and then the likeliest, items of the `allowed` symbols that cover the words. -1 is a bare word."""
        best: list[tuple[int, float, list[Item]]] = [(0, 0.0, [])]
        for end in range(1, self.size + 1):
            cells = self.scores[self.rows[:end] + end][:, allowed]
            options = [
                (best[start][0] + 1, best[start][1] - score, [*best[start][2], (int(allowed[column]), start, end)])
                for start, (score, column) in enumerate(
                    zip(cells.max(1).tolist(), cells.argmax(1).tolist(), strict=True)
                )
                if score > -np.inf
            ]
            best.append(min(options, default=(best[-1][0] + 1, best[-1][1], [*best[-1][2], (-1, end - 1, end)])))
        return best[-1][2]
