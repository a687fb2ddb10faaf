"""The encoding block of equation 2, and the root-centred backbone that the three heads share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .batches import Graph, Group, Syntax
from .gcn import ConstituencyGCN
from .layers import BiLSTM, Dropout, embedding, length_mask, rows
from .paths import sums_to_root

PATH_SCALE = 0.25  # A sum of a dozen normalised vectors would saturate the LSTM's gates.


class PathBiLSTM(nn.Module):
    """LN(BiLSTM(e + p) + e), where the first plus concatenates."""

    def __init__(self, *, width: int, path_width: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.lstm = BiLSTM(input_width=width + path_width, hidden_width=hidden_width)
        self.widen = nn.Identity() if 2 * hidden_width == width else nn.Linear(2 * hidden_width, width)
        self.norm = nn.LayerNorm(width)

    def forward(self, words: Tensor, paths: Tensor, lengths: Tensor) -> Tensor:
        """words: [rows, size, width]. paths: [rows, size, path width]. Returns [rows, size, width]."""
        inputs = torch.cat([words, paths.to(words.dtype)], -1)
        return self.norm(self.widen(self.dropout(self.lstm(inputs, lengths))) + words)


class RootBackbone(nn.Module):
    def __init__(
        self,
        *,
        input_width: int,
        labels: int,
        gcn: ConstituencyGCN | None,
        tag_width: int,
        hidden_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.width = input_width + tag_width
        self.node_width = gcn.width if gcn else 0
        self.gcn = gcn
        self.tags = embedding(labels, tag_width, deviation=0.3)
        self.dropout = Dropout(dropout)
        self.block = PathBiLSTM(
            width=self.width, path_width=self.node_width, hidden_width=hidden_width, dropout=dropout
        )

    def forward(self, vectors: Tensor, graph: Graph, groups: Sequence[Group]) -> Syntax:
        """vectors: [words, input width]. Words in none of the groups get zeros for `rooted`."""
        words = torch.cat([self.dropout(vectors.float()), self.tags(graph.tags).float()], -1)
        nodes = (
            self.gcn(graph.labels, graph.parents) * PATH_SCALE if self.gcn else words.new_zeros(len(graph.labels), 0)
        )
        to_root = sums_to_root(nodes, graph)
        rooted = torch.zeros_like(words)
        for positions, lengths in groups:
            encoded = self.block(rows(words, positions), rows(to_root, graph.leaves[positions]), lengths)
            mask = length_mask(lengths, positions.shape[1])
            rooted.index_copy_(0, positions[mask], encoded[mask].to(rooted.dtype))
        return Syntax(words, rooted, nodes, to_root)
