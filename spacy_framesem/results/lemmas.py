"""English lemmas, for pipelines that have no lemmatizer."""

import re
from functools import lru_cache

from ..frames.inflection import english_forms
from ..frames.lexicon import embedded_lexicon

_INFLECTED = {"NNS": "n", "JJR": "a", "JJS": "a", **dict.fromkeys(["VBD", "VBG", "VBN", "VBZ"], "v")}
_BE = {"am", "is", "are", "was", "were", "been", "being", "'m", "'re"}
_PLURALS = [
    (r"(?<=..[^aeiou])ies$", "y"),
    (r"(?:(?<=ss|ch|sh)|(?<=x))es$", ""),
    (r"(?<=..)men$", "man"),
    (r"(?<=.[^s])s$", ""),
]


@lru_cache(maxsize=2**15)
def lemma_of(word: str, tag: str) -> str:
    """A name stays as it is. A verb outside the lexicon loses only an -s."""
    if tag.startswith("NNP"):
        return word
    word = word.lower()
    if word in _BE and tag.startswith("V"):
        return "be"
    if not (kind := _INFLECTED.get(tag)):
        return word
    units = [unit for unit in embedded_lexicon().index.exact(word) if re.fullmatch(rf"\w+\.{kind}", unit)]
    if lemmas := [unit[:-2] for unit in units if word in english_forms(unit)]:
        return min(lemmas, key=lambda lemma: (lemma == word, -len(lemma)))
    changed = (re.sub(ending, stem, word) for ending, stem in _PLURALS if tag in ("NNS", "VBZ"))
    return next((lemma for lemma in changed if lemma != word), word)
