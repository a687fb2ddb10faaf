"""The predicate-centred backbone: the sentence as one target sees it (b of equation 2, z of equation 4)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .backbone import PathBiLSTM
from .batches import Graph, Group, Syntax
from .layers import Dropout, embedding, rows, summed
from .paths import find_routes, path_sums

MAX_DISTANCE = 12


class Predicates(NamedTuple):
    """A group of targets with known frames, one to a row.

    sentence, tree: the words and the nodes of the target's sentence.
    words: [rows, most words], the target's own words, padded with -1.
    frames, units, running: [rows]; the unit 0 is unknown, and `running` is false in example sentences.
    elements, names: [rows, most roles], the frame's roles as its own and by their names; 0 is padding.
    """

    sentence: Group
    tree: Group
    words: Tensor
    frames: Tensor
    units: Tensor
    running: Tensor
    elements: Tensor
    names: Tensor


class View(NamedTuple):
    """
    words: [rows, size, width], b.
    predicate: [rows, predicate width], z.
    nodes: [rows, nodes of the row, 2 * node width], each node's encoding and its path sum to the target.
    node_spans: [rows, nodes of the row, 2], each node's first and last word.
    """

    words: Tensor
    predicate: Tensor
    nodes: Tensor
    node_spans: Tensor


class PredicateBackbone(nn.Module):
    """With `conditioned`, the BiLSTM also reads the predicate, each word's distance to it, and where its path turns."""

    def __init__(
        self,
        *,
        input_width: int,
        node_width: int,
        frames: int,
        units: int,
        width: int,
        embedding_width: int,
        conditioned: bool,
        dropout: float,
    ) -> None:
        super().__init__()
        self.width = width
        self.predicate_width = input_width + 2 * embedding_width
        self.conditioned = conditioned
        self.project = nn.Identity() if width == input_width else nn.Linear(input_width, width)
        self.frames = embedding(frames, embedding_width, deviation=0.1)
        self.units = embedding(units, embedding_width, deviation=0.02)
        self.genres = embedding(2, embedding_width, deviation=0.02)
        self.dropout = Dropout(dropout)
        self.block = PathBiLSTM(width=width, path_width=node_width, hidden_width=width // 2, dropout=dropout)
        if conditioned:
            self.condition = nn.Linear(self.predicate_width, width)
            self.places = embedding(4 * (2 * MAX_DISTANCE + 2), width, deviation=0.2)
            self.turns = nn.Linear(node_width, 2 * node_width) if node_width else None

    def shared(self, syntax: Syntax) -> tuple[Tensor, Tensor | None]:
        """What all the targets of a sentence have in common, so that it is computed once."""
        turns = self.turns(syntax.nodes) if self.conditioned and self.turns else None
        return self.project(syntax.rooted if self.conditioned else syntax.words), turns

    def forward(self, syntax: Syntax, shared: tuple[Tensor, Tensor | None], graph: Graph, group: Predicates) -> View:
        projected, turns = shared
        positions, lengths = group.sentence
        nodes, first_word = group.tree.positions, group.words[:, 0]
        learned = [self.units(group.units) * 2, self.frames(group.frames) * 4 + self.genres(group.running)]
        predicate = self.dropout(torch.cat([summed(syntax.rooted, group.words), *learned], -1))

        routes = find_routes(graph, nodes, first_word)
        node_paths = path_sums(syntax.nodes, syntax.to_root, nodes, routes.meeting, graph.leaves[first_word])
        leaves = (
            graph.leaves[positions]
            - nodes[:, :1]
            + torch.arange(len(nodes), device=nodes.device)[:, None] * nodes.shape[1]
        )
        words = rows(projected, positions)
        if turns is not None:
            at_meeting, at_branch = turns.chunk(2, -1)
            node_paths = node_paths + rows(at_meeting, routes.meeting) + rows(at_branch, routes.branch)
        if self.conditioned:
            distances = (positions - first_word[:, None]).clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
            places = (
                distances.masked_fill((positions[..., None] == group.words[:, None]).any(-1), 2 * MAX_DISTANCE + 1) * 4
            )
            if turns is not None:
                branch = routes.branch.flatten()[leaves]
                places += (graph.starts[branch] == positions) + 2 * (graph.ends[branch] == positions + 1)
            words = words + self.places(places) + self.condition(predicate)[:, None]
        node_paths = node_paths.to(words.dtype)
        return View(
            self.block(words, rows(node_paths.flatten(0, 1), leaves), lengths),
            predicate,
            torch.cat([rows(syntax.nodes, nodes).to(words.dtype), node_paths], -1),
            torch.stack([graph.starts[nodes], graph.ends[nodes] - 1], -1) - positions[:, :1, None],
        )
