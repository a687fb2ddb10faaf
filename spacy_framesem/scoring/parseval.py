"""Parseval, by the rules of EVALB with COLLINS.prm."""

from collections import Counter
from dataclasses import dataclass, field, replace

from ..errors import InputError
from ..trees.tree import Phrase, Tree
from .counts import Counts

_IGNORED_TAGS = {",", ":", "``", "''", ".", "-NONE-"}
_SAME_LABELS = {"PRT": "ADVP"}


@dataclass
class Parseval:
    brackets: Counts = field(default_factory=Counts)
    sentences: int = 0
    complete: int = 0
    crossing: int = 0
    words: int = 0
    right_tags: int = 0

    def add(self, gold: Tree, predicted: Tree) -> None:
        """Score one sentence. The gold tags say which words are punctuation, so that no sentence is skipped."""
        if len(gold.words) != len(predicted.words):
            raise InputError(f"the gold tree has {len(gold.words)} words and the predicted one {len(predicted.words)}")
        keep = [tag not in _IGNORED_TAGS for tag in gold.tags]
        gold, predicted = (_normal(tree.select(keep)) for tree in (gold, predicted))
        expected, found = Counter(gold.phrases), Counter(predicted.phrases)
        self.brackets.add(expected, found)  # type: ignore[arg-type]
        self.sentences += 1
        self.complete += expected == found
        self.crossing += sum(any(_cross(phrase, other) for other in expected) for phrase in predicted.phrases)
        self.words += len(gold.tags)
        self.right_tags += sum(map(str.__eq__, gold.tags, predicted.tags))


def _normal(tree: Tree) -> Tree:
    phrases = (Phrase(start, end, _SAME_LABELS.get(label, label)) for start, end, label in tree.phrases)
    return replace(tree, phrases=tuple(phrases))


def _cross(one: Phrase, other: Phrase) -> bool:
    return one.start < other.start < one.end < other.end or other.start < one.start < other.end < one.end
