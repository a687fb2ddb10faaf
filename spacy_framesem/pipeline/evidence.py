"""What the lexicon says about each word, as evidence for targets."""

from itertools import pairwise
from typing import Any

import numpy as np

from ..frames.lexicon import Lexicon
from ..nn.targets import Evidence
from ..tokens.words import Words

SINGLE_SLOTS = 3  # Units of one word. One more slot holds a unit of several words.


class EvidenceTable:
    def __init__(self, lexicon: Lexicon) -> None:
        self._index = lexicon.index
        self._units = lexicon.numbering.units
        self._kinds = np.array(lexicon.numbering.unit_kinds)

    def of(self, words: Words) -> Evidence:
        rows = {form: row for row, form in enumerate(dict.fromkeys(words.forms))}
        table = np.zeros((len(rows), SINGLE_SLOTS + 1), dtype=np.int64)
        for form, row in rows.items():
            for slot, unit in enumerate(self._index.exact(form)[:SINGLE_SLOTS]):
                table[row, slot] = self._units[unit]
        units: Any = table[[rows[form] for form in words.forms]]
        matches: Any = np.zeros(len(units), dtype=np.int64)
        for start, end in pairwise(words.segments.tolist()):
            for unit, (first, *rest), split in self._index.several_words(words.forms, start, end):
                if not (split and units[first, -1]):
                    units[first, -1] = self._units[unit]
                matches[first] |= 4 if split else 1
                matches[rest] |= 8 if split else 2
        return Evidence(units, self._kinds[units], matches)
