"""Parseval, by the rules of EVALB with COLLINS.prm."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from ..errors import InputError
from ..trees.tree import Phrase, Tree
from .counts import Counts

_IGNORED_TAGS = {",", ":", "``", "''", ".", "-NONE-"}
_SAME_LABELS = {"PRT": "ADVP"}


@dataclass
class Parseval:
    brackets: Counts = field(default_factory=Counts)
    by_label: dict[str, Counts] = field(default_factory=dict)
    sentences: int = 0
    complete: int = 0
    crossing: int = 0
    uncrossed: int = 0
    words: int = 0
    right_tags: int = 0

    def add(self, gold: Tree, predicted: Tree) -> None:
        """Score one sentence. The gold tags say which words are punctuation, so that no sentence is skipped."""
        if len(gold.words) != len(predicted.words):
            raise InputError(f"the gold tree has {len(gold.words)} words and the predicted one {len(predicted.words)}")
        keep = [tag not in _IGNORED_TAGS for tag in gold.tags]
        gold, predicted = (_normal(tree.select(keep)) for tree in (gold, predicted))
        expected, found = Counter(gold.phrases), Counter(predicted.phrases)
        for phrase in expected | found:
            for counts in (self.brackets, self.by_label.setdefault(phrase.label, Counts())):
                counts.add({phrase: expected[phrase]}, {phrase: found[phrase]})
        self.sentences += 1
        self.complete += expected == found
        crossing = sum(any(_cross(phrase, other) for other in expected) for phrase in predicted.phrases)
        self.crossing += crossing
        self.uncrossed += not crossing
        self.words += len(gold.tags)
        self.right_tags += sum(map(str.__eq__, gold.tags, predicted.tags))


def score_files(gold: Iterable[Tree], predicted: Iterable[Tree], *, max_words: int | None = None) -> Parseval:
    """A predicted tree without words stands for a sentence that had no parse, and loses all of its brackets."""
    scores = Parseval()
    for number, (expected, found) in enumerate(zip_longest(gold, predicted), 1):
        if expected is None or found is None:
            raise InputError(f"sentence {number}: the {'predicted' if expected else 'gold'} file has ended")
        if not found.words:
            found = Tree(expected.words, ("",) * len(expected.words), ())
        if expected.words != found.words:
            pairs = enumerate(zip_longest(expected.words, found.words, fillvalue=""), 1)
            at, (right, wrong) = next((at, pair) for at, pair in pairs if pair[0] != pair[1])
            opening = " ".join(expected.words[:8])
            raise InputError(
                f"sentence {number} ({opening}): word {at} is {right!r} in the gold and {wrong!r} in the other"
            )
        if expected.words and (max_words is None or len(expected.words) <= max_words):
            scores.add(expected, found)
    if not scores.sentences:
        raise InputError("no sentence to score")
    return scores


def _normal(tree: Tree) -> Tree:
    phrases = (Phrase(start, end, _SAME_LABELS.get(label, label)) for start, end, label in tree.phrases)
    return replace(tree, phrases=tuple(phrases))


def _cross(one: Phrase, other: Phrase) -> bool:
    return one.start < other.start < one.end < other.end or other.start < one.start < other.end < one.end
