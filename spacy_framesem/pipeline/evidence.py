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
        forms = dict.fromkeys(form for forms in lexicon.forms.values() for form in forms)
        self._rows = {form: row for row, form in enumerate(forms, 1)}
        self._table = np.zeros((len(forms) + 1, SINGLE_SLOTS + 1), dtype=np.int64)
        for form, row in self._rows.items():
            units = [self._units[unit] for unit in self._index.exact(form)[:SINGLE_SLOTS]]
            self._table[row, : len(units)] = units

    def of(self, words: Words) -> Evidence:
        units: Any = self._table[[self._rows.get(form, 0) for form in words.forms]]
        matches: Any = np.zeros(len(units), dtype=np.int64)
        for start, end in pairwise(words.segments.tolist()):
            for unit, (first, *rest), split in self._index.several_words(words.forms, start, end):
                if not (split and units[first, -1]):
                    units[first, -1] = self._units[unit]
                matches[first] |= 4 if split else 1
                matches[rest] |= 8 if split else 2
        return Evidence(units, self._kinds[units], matches)
