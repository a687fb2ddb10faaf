import random

import pytest
import torch

from spacy_framesem.nn.batches import Graph
from spacy_framesem.nn.gcn import ConstituencyGCN
from spacy_framesem.nn.paths import find_routes, path_sums, sums_to_root


def random_graph(seed):
    """One tree in preorder, with unary chains."""
    generator = random.Random(seed)
    rows, leaves = [], []

    def grow(start, end, parent):
        node = len(rows)
        rows.append((start, end, parent))
        if end - start == 1 and node and generator.random() < 0.6:
            leaves.append(node)
            return
        cuts = sorted(generator.sample(range(start + 1, end), generator.randint(0, min(2, end - start - 1))))
        for low, high in zip([start, *cuts], [*cuts, end], strict=True):
            grow(low, high, node)

    grow(0, generator.randint(1, 9), 0)
    starts, ends, parents = torch.tensor(rows).T
    depth = max(len(upwards(parents, leaf)) - 1 for leaf in leaves)
    return Graph(torch.zeros_like(starts), starts, ends, parents, torch.tensor(leaves), None, depth)


def upwards(parents, node):
    return [node] if node == 0 else [node, *upwards(parents, int(parents[node]))]


@pytest.mark.parametrize("seed", range(15))
def test_path_sums_equal_a_walk_along_the_path(seed):
    torch.manual_seed(seed)
    graph = random_graph(seed)
    count, words = len(graph.parents), len(graph.leaves)
    nodes = torch.randn(count, 3)
    to_root = sums_to_root(nodes, graph)
    sources = torch.arange(count).expand(words, count)
    sums = path_sums(nodes, to_root, sources, find_routes(graph, sources, torch.arange(words)).meeting, graph.leaves)
    for node in range(count):
        above = upwards(graph.parents, node)
        torch.testing.assert_close(to_root[node], nodes[above].sum(0))
        for word, leaf in enumerate(graph.leaves.tolist()):
            spine = upwards(graph.parents, leaf)
            path = [*(set(above) ^ set(spine)), max(set(above) & set(spine))]
            torch.testing.assert_close(sums[word, node], nodes[path].sum(0))


def test_the_gcn_sees_two_levels_down_and_none_up():
    torch.manual_seed(0)
    gcn = ConstituencyGCN(labels=3, width=8, depth=2, dropout=0).eval()
    parents = torch.tensor([0, 0, 1, 2, 3])
    changed = gcn(torch.tensor([0, 0, 0, 0, 0]), parents) != gcn(torch.tensor([0, 0, 0, 1, 0]), parents)
    assert changed.any(1).tolist() == [False, True, True, True, False]
