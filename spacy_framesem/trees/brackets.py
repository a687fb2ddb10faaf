"""Penn Treebank bracket notation."""

import re
from collections.abc import Iterator

from ..errors import InputError
from .tree import ROOT, ROOT_LABELS, Phrase, Tree

MAX_DEPTH = 500
ESCAPES = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}
_BRACKETS = {escaped: bracket for bracket, escaped in ESCAPES.items()}
_ESCAPED = re.compile("|".join(_BRACKETS))
_ESCAPE_TABLE = str.maketrans(ESCAPES)
_TOKEN = re.compile(r"\(\s*(?P<tag>[^\s()]+)\s+(?P<word>[^\s()]+)\s*\)|\(\s*(?P<open>[^\s()]*)|(?P<close>\))|[^\s()]+")


def unescape(word: str) -> str:
    return _ESCAPED.sub(lambda match: _BRACKETS[match[0]], word) if "B-" in word else word


def read_trees(text: str) -> Iterator[Tree]:
    """Every tree in the text, whether it takes one line or several."""
    words: list[str] = []
    tags: list[str] = []
    phrases: list[Phrase] = []
    unclosed: list[int] = []
    began = 0
    for token in _TOKEN.finditer(text):
        if not unclosed:
            began = token.start()
        if token.lastgroup == "word":
            tags.append(token["tag"])
            words.append(unescape(token["word"]))
        elif token.lastgroup == "open":
            if len(unclosed) >= MAX_DEPTH:
                raise _error(text, began, f"the tree that starts here is nested over {MAX_DEPTH} deep")
            # MASC has bare brackets inside trees, but one at the start of a line begins the next tree.
            if unclosed and not token["open"] and words and text[token.start() - 1] == "\n":
                raise _error(text, began, "the tree that starts here lacks a closing bracket, or a label")
            unclosed.append(len(phrases))
            phrases.append(Phrase(len(words), len(words), token["open"]))
        elif token.lastgroup == "close" and unclosed:
            at = unclosed.pop()
            phrases[at] = Phrase(phrases[at].start, len(words), phrases[at].label)
        else:
            raise _error(text, token.start(), f"unexpected {token[0]!r:.40} in a tree")
        if not unclosed:
            below_root = phrases[1:] if phrases and phrases[0].label in ROOT_LABELS else phrases
            yield Tree(tuple(words), tuple(tags), tuple(phrase for phrase in below_root if phrase.start < phrase.end))
            words, tags, phrases = [], [], []
    if unclosed:
        raise _error(text, began, f"the tree that starts here lacks {len(unclosed)} closing bracket(s)")


def write_tree(tree: Tree) -> str:
    leaves = [f"({escape(tag)} {escape(word)})" for tag, word in zip(tree.tags, tree.words, strict=True)]
    for start, end, label in reversed(tree.phrases):
        leaves[start] = f"({escape(label)} {leaves[start]}"
        leaves[end - 1] += ")"
    return " ".join([f"({ROOT}", *leaves]) + ")"


def escape(word: str) -> str:
    return "_".join(word.translate(_ESCAPE_TABLE).split())


def _error(text: str, position: int, cause: str) -> InputError:
    line = text.count("\n", 0, position) + 1
    return InputError(f"line {line}: {cause}")
