"""Treebanks and probabilistic context-free grammars. No spaCy, no torch."""

from ..corpora.treebank import load_trees
from .estimation import train_grammar
from .files import read_grammar, write_grammar
from .generation import generate
from .notation import grammar_from_text
from .parser import Parse, Parser
from .reestimation import reestimate
from .rules import Grammar, Rule, Word

__all__ = [
    "Grammar",
    "Parse",
    "Parser",
    "Rule",
    "Word",
    "generate",
    "grammar_from_text",
    "load_trees",
    "read_grammar",
    "reestimate",
    "train_grammar",
    "write_grammar",
]
