"""The graph convolution over constituency trees (section 2)."""

import torch
from torch import Tensor, nn

from .layers import Dropout, embedding, rows


class ConstituencyGCN(nn.Module):
    """H' = LN(ReLU(A H W + b)), where A has child-to-parent edges and self-loops, and H starts as label embeddings."""

    def __init__(self, *, labels: int, width: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.width = width
        self.embed = embedding(labels, width, deviation=0.3)
        self.layers = nn.ModuleList(
            nn.Sequential(Dropout(dropout), nn.Linear(width, width), nn.ReLU(), nn.LayerNorm(width))
            for _ in range(depth)
        )

    def forward(self, labels: Tensor, parents: Tensor) -> Tensor:
        """labels, parents: [nodes]; a root is its own parent. Returns [nodes, width]."""
        children = (parents != torch.arange(len(parents), device=parents.device)).nonzero().squeeze(1)
        nodes = self.embed(labels).float()
        for layer in self.layers:
            nodes = layer(nodes.index_add(0, parents[children], rows(nodes, children))).float()
        return nodes
