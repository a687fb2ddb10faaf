"""Find a tree's words in its text."""

import re
from collections.abc import Iterable

from ..errors import InputError
from .brackets import ESCAPES
from .tree import Tree

# Bracket notation has no way to write these as they are, and a text may itself spell a bracket as -LRB-.
_OTHER_SPELLINGS = {**ESCAPES, "_": r"\s+"}


def find_words(trees: Iterable[Tree], text: str) -> list[tuple[int, int]]:
    """The start and the end in `text` of each word of the trees."""
    places = []
    end = 0
    for word in (word for tree in trees for word in tree.words):
        if _OTHER_SPELLINGS.keys().isdisjoint(word):
            start, length = text.find(word, end), len(word)
        else:
            start, length = _find_respelt(word, text, end)
        if start < 0:
            raise InputError(f"the tree's word {word!r:.40} is not in the text after character {end}")
        end = start + length
        places.append((start, end))
    return places


def _find_respelt(word: str, text: str, start: int) -> tuple[int, int]:
    letters = [re.escape(letter) for letter in word]
    for at, letter in enumerate(word):
        if letter in _OTHER_SPELLINGS and (letter != "_" or 0 < at < len(word) - 1):
            letters[at] = f"(?:{letters[at]}|{_OTHER_SPELLINGS[letter]})"
    match = re.compile("".join(letters)).search(text, start)
    return (match.start(), len(match[0])) if match else (-1, 0)
