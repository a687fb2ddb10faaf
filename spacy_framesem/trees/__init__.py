"""Constituency trees: one flat Tree, its notation, its heads and its transforms."""

from .brackets import read_trees, write_tree
from .nltk_trees import from_nltk, to_nltk
from .tree import Phrase, Tree

__all__ = ["Phrase", "Tree", "from_nltk", "read_trees", "to_nltk", "write_tree"]
