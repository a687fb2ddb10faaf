"""Treebanks in Penn's bracket notation, MASC among them."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..trees.brackets import read_trees
from ..trees.tree import Phrase, Tree
from .archives import Folder
from .files import ENCODING, located
from .records import Record

SUFFIXES = (".mrg", ".ptb", ".trees")
_NO_WORDS = {"-NONE-", "CODE"}
# MASC marks most brackets as CODE. Without them a parser would hardly have seen one.
_CODED_BRACKETS = {
    "(": ("(", "-LRB-"),
    ")": (")", "-RRB-"),
    "<bracket>": ("[", "-LRB-"),
    "<$$bracket>": ("]", "-RRB-"),
}
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=|].*")


def read_treebank(folder: Folder) -> Iterator[tuple[str, Tree]]:
    """Each tree as it is written, with the name of its file."""
    for entry in folder.files(*SUFFIXES):
        with located(entry.place):
            trees = list(read_trees(entry.read().decode(ENCODING)))
        yield from ((entry.name, tree) for tree in trees)


def clean(tree: Tree, *, keep_brackets: bool = False) -> Tree:
    """The tree without traces, CODE leaves and function tags."""
    leaves = [
        _CODED_BRACKETS.get(word, (word, tag)) if keep_brackets and tag == "CODE" else (word, tag)
        for word, tag in zip(tree.words, tree.tags, strict=True)
    ]
    phrases = (Phrase(start, end, _FUNCTION_TAGS.sub("", label)) for start, end, label in tree.phrases)
    bare = Tree(
        tuple(word for word, _ in leaves),
        tuple(_FUNCTION_TAGS.sub("", tag) if tag[0] != "-" else tag for _, tag in leaves),
        tuple(phrase for phrase in phrases if phrase.label and phrase.label != "CODE"),
    )
    return bare.select([tag not in _NO_WORDS for tag in bare.tags])


def load_trees(*paths: str | Path, raw: bool = False) -> list[Tree]:
    """The trees in files, folders and zip archives: cleaned, or with `raw` just as they are written."""
    trees = [tree for path in paths for _, tree in read_treebank(Folder(Path(path)))]
    kept = trees if raw else [clean(tree) for tree in trees if not _NO_WORDS.issuperset(tree.tags)]
    if not kept:
        raise InputError(
            f"{paths[0]}: no tree here; in a folder, only files that end in {', '.join(SUFFIXES)} are read"
        )
    return kept


def tree_record(tree: Tree, *, keep_brackets: bool) -> Record | None:
    """The record of a tree, or None if the tree is no sentence."""
    if _NO_WORDS.issuperset(tree.tags):
        return None
    cleaned = clean(tree, keep_brackets=keep_brackets)
    return Record(" ".join(cleaned.words), trees=(cleaned,))
